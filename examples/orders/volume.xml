<!-- Adds an empty <volume> and fills it from a property. A target is its first match, so only the first order changes. -->
<property name="volume" value="250"/>
<enrich>
  <source type="inline"><volume xmlns=""/></source>
  <target action="child" xpath="//orders/order"/>
</enrich>
<enrich>
  <source type="property" property="volume"/>
  <target xpath="//orders/order/volume"/>
</enrich>
