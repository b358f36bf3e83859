<!-- Adds and fills <volume> in the order whose symbol a property names. -->
<property name="symbol" value="KVN"/>
<property name="volume" value="250"/>
<enrich>
  <source type="inline"><volume xmlns=""/></source>
  <target action="child" xpath="//orders/order[symbol = $ctx:symbol]"/>
</enrich>
<enrich>
  <source type="property" property="volume"/>
  <target xpath="//orders/order[symbol = $ctx:symbol]/volume"/>
</enrich>
