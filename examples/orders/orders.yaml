# Runs each scenario on the document in a record, and keeps the results side by side.
stages:
  - read: { path: orders.xml, format: lines }
  - mediate: { file: sibling.xml, field: /text, into: /sibling }
  - mediate: { file: child.xml, field: /text, into: /child }
  - mediate: { file: volume.xml, field: /text, into: /volume }
  - mediate: { file: by-symbol.xml, field: /text, into: /bySymbol }
  - remove: /text
