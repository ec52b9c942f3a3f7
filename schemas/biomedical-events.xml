<?xml version="1.0" encoding="UTF-8"?>
<deREschema name="Biomedical events" version="1.0" language="en">
  <description>Events among given proteins, with the type and role names of BioNLP'09 task 1.</description>
  <spantypes>
    <span name="Protein" predict="false">
      <description>A gene or gene product. These spans come with the input.</description>
    </span>
    <span name="Gene_expression" anchors="Gene_expression">
      <description>A trigger such as "expression" or "produced".</description>
    </span>
    <span name="Transcription" anchors="Transcription">
      <description>A trigger such as "transcribed" or "mRNA levels".</description>
    </span>
    <span name="Protein_catabolism" anchors="Protein_catabolism">
      <description>A trigger such as "degradation" or "proteolysis".</description>
    </span>
    <span name="Phosphorylation" anchors="Phosphorylation">
      <description>A trigger such as "phosphorylated".</description>
    </span>
    <span name="Localization" anchors="Localization">
      <description>A trigger such as "secretion" or "translocation".</description>
    </span>
    <span name="Binding" anchors="Binding">
      <description>A trigger such as "binds" or "interaction".</description>
    </span>
    <span name="Regulation" anchors="Regulation">
      <description>A trigger such as "controls" or "effect".</description>
    </span>
    <span name="Positive_regulation" anchors="Positive_regulation">
      <description>A trigger such as "induces" or "activation".</description>
    </span>
    <span name="Negative_regulation" anchors="Negative_regulation">
      <description>A trigger such as "inhibits" or "suppression".</description>
    </span>
  </spantypes>
  <!-- A name that is both a span type and a frame type means the frame. -->
  <uniontype name="Participant"
             includes="Protein,Gene_expression,Transcription,Protein_catabolism,Phosphorylation,Localization,Binding,Regulation,Positive_regulation,Negative_regulation"/>
  <frames>
    <frame name="Gene_expression">
      <description>A gene is expressed as its product.</description>
      <slot name="Theme" types="Protein" cardinality="1">
        <description>The gene or its product.</description>
      </slot>
    </frame>
    <frame name="Transcription">
      <description>A gene is copied into RNA.</description>
      <slot name="Theme" types="Protein" cardinality="1">
        <description>The gene that is transcribed.</description>
      </slot>
    </frame>
    <frame name="Protein_catabolism">
      <description>A protein is broken down.</description>
      <slot name="Theme" types="Protein" cardinality="1">
        <description>The protein that is broken down.</description>
      </slot>
    </frame>
    <frame name="Phosphorylation">
      <description>A protein gains a phosphate group.</description>
      <slot name="Theme" types="Protein" cardinality="1">
        <description>The protein that gains the group.</description>
      </slot>
    </frame>
    <frame name="Localization">
      <description>A protein moves to, or is found in, some place.</description>
      <slot name="Theme" types="Protein" cardinality="1">
        <description>The protein that moves or is found.</description>
      </slot>
    </frame>
    <frame name="Binding">
      <description>Proteins attach to each other or to another molecule.</description>
      <slot name="Theme" types="Protein" mincardinality="1">
        <description>Every protein that takes part.</description>
      </slot>
    </frame>
    <frame name="Regulation">
      <description>Something affects a protein or an event, in no stated direction.</description>
      <slot name="Theme" types="Participant" cardinality="1">
        <description>The protein or event that is affected.</description>
      </slot>
      <slot name="Cause" types="Participant" mincardinality="0" maxcardinality="1">
        <description>The protein or event that has the effect.</description>
      </slot>
    </frame>
    <frame name="Positive_regulation">
      <description>Something starts or increases an event or a protein's activity.</description>
      <slot name="Theme" types="Participant" cardinality="1">
        <description>The protein or event that is affected.</description>
      </slot>
      <slot name="Cause" types="Participant" mincardinality="0" maxcardinality="1">
        <description>The protein or event that has the effect.</description>
      </slot>
    </frame>
    <frame name="Negative_regulation">
      <description>Something stops or reduces an event or a protein's activity.</description>
      <slot name="Theme" types="Participant" cardinality="1">
        <description>The protein or event that is affected.</description>
      </slot>
      <slot name="Cause" types="Participant" mincardinality="0" maxcardinality="1">
        <description>The protein or event that has the effect.</description>
      </slot>
    </frame>
  </frames>
</deREschema>
