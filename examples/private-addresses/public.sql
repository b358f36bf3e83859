SELECT clientip, request, response
FROM 'access.log'
WHERE NOT dns:isPrivate(clientip);
