"""What every extractor shares. The compiler copies these modules into each package."""
