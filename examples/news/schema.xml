<?xml version="1.0" encoding="UTF-8"?>
<deREschema name="Local news" version="1.0" language="en">
  <description>What opens and closes around town, what is delayed, and who says so.</description>
  <spantypes>
    <span name="Organization">
      <description>A public body, business or charity.</description>
    </span>
    <span name="Place">
      <description>A building, route or site that opens or closes.</description>
    </span>
    <span name="Opening" anchors="Opening">
      <description>A word for opening or reopening.</description>
    </span>
    <span name="Closure" anchors="Closure">
      <description>A word for closing.</description>
    </span>
    <span name="Delay" anchors="Delay">
      <description>Words for putting something off.</description>
    </span>
    <span name="Announcement" anchors="Announcement">
      <description>A verb of saying.</description>
    </span>
  </spantypes>
  <!-- A name that is both a span type and a frame type means the frame. -->
  <uniontype name="News" includes="Opening,Closure,Delay"/>
  <frames>
    <frame name="Opening" window="0">
      <description>A place opens or reopens.</description>
      <slot name="what" types="Place" cardinality="1"/>
      <slot name="by" types="Organization" mincardinality="0" maxcardinality="1"/>
    </frame>
    <frame name="Closure" window="0">
      <description>A place closes, for a while or for good.</description>
      <slot name="what" types="Place" cardinality="1"/>
      <slot name="by" types="Organization" mincardinality="0" maxcardinality="1"/>
    </frame>
    <frame name="Delay" window="0">
      <description>An opening or a closure is put off.</description>
      <slot name="event" types="Opening,Closure" cardinality="1"/>
      <slot name="by" types="Organization" mincardinality="0" maxcardinality="1"/>
    </frame>
    <frame name="Announcement" window="0">
      <description>An organization makes an opening, a closure or a delay known.</description>
      <slot name="speaker" types="Organization" cardinality="1"/>
      <slot name="content" types="News" cardinality="1"/>
    </frame>
  </frames>
</deREschema>
