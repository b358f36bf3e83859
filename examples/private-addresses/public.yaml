stages:
  - read: { path: access.log, format: weblog }
  - drop: ${dns:isPrivate(record:value('/clientip'))}
  - keep: [/clientip, /request, /response]
  - convert: { /response: integer }
