<!-- Adds <batch> beside <orders>. -->
<property name="batch"><batch xmlns="">B-17</batch></property>
<enrich>
  <source xpath="$ctx:batch"/>
  <target action="sibling" xpath="//orders"/>
</enrich>
