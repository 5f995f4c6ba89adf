<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.orrery</groupId>
    <artifactId>orrery</artifactId>
    <version>1.1.0</version>
  </parent>

  <artifactId>orrery-spring-boot-starter</artifactId>
  <name>orrery-spring-boot-starter</name>
  <description>All that a Spring Boot application needs to run worlds</description>

  <properties>
    <module.name>dev.orrery.starter</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.orrery</groupId>
      <artifactId>sim-service</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
