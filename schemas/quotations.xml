<?xml version="1.0" encoding="UTF-8"?>
<deREschema name="Quotations" version="1.0" language="en">
  <description>Quoted and reported speech: who said what, and to whom.</description>
  <spantypes>
    <span name="Party">
      <description>A person, group or document that speaks or is spoken to. A pronoun counts.</description>
    </span>
    <span name="Content">
      <description>What is said, without the quotation marks around it.</description>
    </span>
    <span name="Cue" anchors="Quotation">
      <description>The words that signal speech, such as "told" or "according to".</description>
    </span>
  </spantypes>
  <frames>
    <frame name="Quotation" window="1">
      <description>One act of saying or writing.</description>
      <slot name="content" types="Content" mincardinality="1">
        <description>What is said: several spans when the cue interrupts it.</description>
      </slot>
      <slot name="speaker" types="Party" mincardinality="0" maxcardinality="1">
        <description>Who says it, if the text tells.</description>
      </slot>
      <slot name="addressee" types="Party" mincardinality="0" maxcardinality="1">
        <description>To whom it is said.</description>
      </slot>
      <attribute name="Style" values="Direct,Indirect,Mixed"/>
    </frame>
  </frames>
</deREschema>
