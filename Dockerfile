FROM node:22-slim AS build
WORKDIR /source
COPY . .
# Packing runs the build.
RUN npm ci --ignore-scripts && npm pack --pack-destination /tmp

FROM node:22-slim
# Optional packages that your apps need, such as "mqtt@5 pg@8 @platformatic/kafka@1".
ARG PACKAGES=""
COPY --from=build /tmp/millrace-*.tgz /tmp/
RUN npm install --prefix /opt/millrace /tmp/millrace-*.tgz $PACKAGES \
  && npm cache clean --force \
  && install -d -o node -g node -m 700 /var/lib/millrace
ENV PATH=/opt/millrace/node_modules/.bin:$PATH
USER node
WORKDIR /var/lib/millrace
VOLUME /var/lib/millrace
EXPOSE 7420
HEALTHCHECK --start-period=2m CMD ["node", "-e", "fetch('http://127.0.0.1:7420/healthz').then((r) => process.exit(r.ok ? 0 : 1))"]
ENTRYPOINT ["millrace"]
CMD ["serve", "--data", "data", "--host", "0.0.0.0", "--plain-http"]
