# The service. With --build-arg MODULE=sim-cluster, a node of a cluster.
FROM maven:3.9-eclipse-temurin-17 AS build
ARG MODULE=sim-service
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/root/.m2 \
    mvn -q -B -pl "$MODULE" -am -DskipTests package && cp "$MODULE"/target/*-exec.jar /orrery.jar

FROM eclipse-temurin:25-jre
RUN apt-get update && apt-get install -y --no-install-recommends curl && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home orrery && install -d -o orrery /var/lib/orrery/data
COPY --from=build /orrery.jar /opt/orrery.jar
USER 10001
WORKDIR /var/lib/orrery
VOLUME /var/lib/orrery/data
# On this address it needs tokens, or ORRERY_ACCESS_OPEN=true.
ENV SERVER_ADDRESS=0.0.0.0
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=120s CMD ["curl", "-fsS", "http://127.0.0.1:8080/actuator/health/readiness"]
ENTRYPOINT ["java", "-XX:MaxRAMPercentage=70", "--enable-native-access=ALL-UNNAMED", "-jar", "/opt/orrery.jar"]
