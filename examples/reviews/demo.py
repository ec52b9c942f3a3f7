"""What `make demo` runs, once it has installed the extractor."""

from pathlib import Path

import reviews_extractor

extractor = reviews_extractor.load()
for document in extractor.pipe(Path(__file__).with_name("new.txt").read_text("utf-8").splitlines()):
    print(f"\n{document.text}")
    for frame in document.frames:
        print(f"  {frame.confidence:.2f}  {frame}")
    if not document.frames:
        print("  no opinion")
