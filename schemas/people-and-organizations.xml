<?xml version="1.0" encoding="UTF-8"?>
<deREschema name="People and organizations" version="1.0" language="en">
  <description>Named people, organizations and places, and the ties between them.</description>
  <spantypes>
    <span name="Person">
      <description>A person's name, without titles.</description>
    </span>
    <span name="Organization">
      <description>The name of a company, public body, team or other institution.</description>
    </span>
    <span name="Location">
      <description>The name of a country, region, town or address.</description>
    </span>
  </spantypes>
  <frames>
    <frame name="Works_for">
      <description>A person has or had a job or an office in an organization.</description>
      <slot name="employee" types="Person" cardinality="1">
        <description>Who does the work.</description>
      </slot>
      <slot name="employer" types="Organization" cardinality="1">
        <description>Whom it is done for.</description>
      </slot>
    </frame>
    <frame name="Founded">
      <description>A person or an organization set up an organization.</description>
      <slot name="founder" types="Person,Organization" cardinality="1">
        <description>Who set it up. Two founders make two frames.</description>
      </slot>
      <slot name="organization" types="Organization" cardinality="1">
        <description>What was set up.</description>
      </slot>
    </frame>
    <frame name="Part_of">
      <description>An organization is a division or a subsidiary of another.</description>
      <slot name="part" types="Organization" cardinality="1">
        <description>The division or subsidiary.</description>
      </slot>
      <slot name="whole" types="Organization" cardinality="1">
        <description>Its parent.</description>
      </slot>
    </frame>
    <frame name="Based_in">
      <description>A person lives, or an organization has its seat, in a place.</description>
      <slot name="resident" types="Person,Organization" cardinality="1">
        <description>Who is based there.</description>
      </slot>
      <slot name="location" types="Location" cardinality="1">
        <description>The home or seat.</description>
      </slot>
    </frame>
    <frame name="Married_to" symmetric="true">
      <description>Two people are or were married. Their order does not matter.</description>
      <slot name="person" types="Person" cardinality="1">
        <description>One of the two.</description>
      </slot>
      <slot name="spouse" types="Person" cardinality="1">
        <description>The other.</description>
      </slot>
    </frame>
  </frames>
</deREschema>
