<?xml version="1.0" encoding="UTF-8"?>
<deREschema name="Sentiment" version="1.0" language="en">
  <description>Opinions: what is judged, how, and by whom.</description>
  <spantypes>
    <span name="aspect">
      <description>The thing, part or quality that is judged.</description>
    </span>
    <span name="holder">
      <description>A person or group whose opinion is reported.</description>
    </span>
    <span name="positive" anchors="positive">
      <description>Words of approval, with any negator: "not bad".</description>
    </span>
    <span name="negative" anchors="negative">
      <description>Words of disapproval, with any negator: "never works".</description>
    </span>
    <span name="neutral" anchors="neutral">
      <description>Words of a verdict that leans neither way.</description>
    </span>
  </spantypes>
  <frames>
    <frame name="positive">
      <description>A favourable opinion.</description>
      <slot name="target" types="aspect" cardinality="1">
        <description>What is judged. Two aspects make two frames.</description>
      </slot>
      <slot name="holder" types="holder" mincardinality="0" maxcardinality="1">
        <description>Who judges, when it is not the writer.</description>
      </slot>
    </frame>
    <frame name="negative">
      <description>An unfavourable opinion.</description>
      <slot name="target" types="aspect" cardinality="1">
        <description>What is judged. Two aspects make two frames.</description>
      </slot>
      <slot name="holder" types="holder" mincardinality="0" maxcardinality="1">
        <description>Who judges, when it is not the writer.</description>
      </slot>
    </frame>
    <frame name="neutral">
      <description>An opinion that is neither favourable nor unfavourable.</description>
      <slot name="target" types="aspect" cardinality="1">
        <description>What is judged. Two aspects make two frames.</description>
      </slot>
      <slot name="holder" types="holder" mincardinality="0" maxcardinality="1">
        <description>Who judges, when it is not the writer.</description>
      </slot>
    </frame>
  </frames>
</deREschema>
