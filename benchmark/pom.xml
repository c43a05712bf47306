<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.fabrictwin</groupId>
    <artifactId>fabric-twin</artifactId>
    <version>1.1.0</version>
  </parent>

  <artifactId>fabric-twin-benchmark</artifactId>
  <description>Times the twin beside SimGrid. It runs from a clone, and is in no archive.</description>

  <dependencies>
    <dependency>
      <groupId>io.fabrictwin</groupId>
      <artifactId>fabric-twin-exec</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
