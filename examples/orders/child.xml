<!-- Adds <batch> as the last child of <orders>. -->
<property name="batch"><batch xmlns="">B-17</batch></property>
<enrich>
  <source xpath="$ctx:batch"/>
  <target action="child" xpath="//orders"/>
</enrich>
