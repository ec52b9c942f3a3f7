<?xml version="1.0" encoding="UTF-8"?>
<deREschema name="Product reviews" version="1.0" language="en">
  <description>What shoppers praise and criticise in the things they buy.</description>
  <spantypes>
    <span name="aspect">
      <description>The product, part, quality or service that is judged.</description>
    </span>
    <span name="positive" anchors="positive" gazetteer="positive.txt">
      <description>Words of praise.</description>
    </span>
    <span name="negative" anchors="negative" gazetteer="negative.txt">
      <description>Words of criticism.</description>
    </span>
    <span name="neutral" anchors="neutral">
      <description>Words of a middling verdict.</description>
    </span>
  </spantypes>
  <frames>
    <frame name="positive">
      <description>The reviewer likes an aspect.</description>
      <slot name="target" types="aspect" cardinality="1"/>
    </frame>
    <frame name="negative">
      <description>The reviewer dislikes an aspect.</description>
      <slot name="target" types="aspect" cardinality="1"/>
    </frame>
    <frame name="neutral">
      <description>The reviewer finds an aspect neither good nor bad.</description>
      <slot name="target" types="aspect" cardinality="1"/>
    </frame>
  </frames>
</deREschema>
