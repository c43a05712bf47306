<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>io.fabrictwin</groupId>
  <artifactId>fabric-twin</artifactId>
  <version>1.1.0</version>
  <packaging>pom</packaging>
  <description>A digital twin of GPU-cluster communication.</description>

  <modules>
    <module>model</module>
    <module>sim</module>
    <module>native</module>
    <module>validation</module>
    <module>reports</module>
    <module>exec</module>
    <module>benchmark</module>
  </modules>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <maven.compiler.parameters>true</maven.compiler.parameters>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2026-01-01T00:00:00Z</project.build.outputTimestamp>
    <twin.root>${maven.multiModuleProjectDirectory}</twin.root>
    <javacpp.version>1.5.14</javacpp.version>
    <jmh.version>1.37</jmh.version>
    <javac.lint>-Xlint:all,-processing,-serial,-classfile,-path,-options,-try</javac.lint>
    <!-- The checks that are off concern style, or object to arrays and identity, which the engines use for speed. -->
    <errorprone.options>
      -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=io.fabrictwin -XepOpt:NullAway:JSpecifyMode=true
      -XepOpt:NullAway:ExcludedFieldAnnotations=picocli.CommandLine.Spec,picocli.CommandLine.Mixin,picocli.CommandLine.ParentCommand,picocli.CommandLine.Option,picocli.CommandLine.Parameters
      -XepExcludedPaths:.*/target/generated-sources/.*
      -Xep:MissingSummary:OFF -Xep:EnumOrdinal:OFF -Xep:ArrayRecordComponent:OFF -Xep:StringSplitter:OFF
      -Xep:InlineMeSuggester:OFF -Xep:ImmutableEnumChecker:OFF -Xep:InvalidParam:OFF -Xep:InvalidBlockTag:OFF
      -Xep:InvalidInlineTag:OFF -Xep:InvalidLink:OFF -Xep:EmptyBlockTag:OFF -Xep:EscapedEntity:OFF
      -Xep:UnescapedEntity:OFF -Xep:NotJavadoc:OFF -Xep:AlmostJavadoc:OFF -Xep:OperatorPrecedence:OFF
      -Xep:MixedMutabilityReturnType:OFF -Xep:AddressSelection:OFF -Xep:JavaLangClash:OFF
      -Xep:SameNameButDifferent:OFF -Xep:BadImport:OFF -Xep:InconsistentCapitalization:OFF
      -Xep:UnnecessaryLambda:OFF -Xep:UnnecessaryParentheses:OFF -Xep:DoNotCallSuggester:OFF
      -Xep:AssignmentExpression:OFF -Xep:StatementSwitchToExpressionSwitch:OFF -Xep:PatternMatchingInstanceof:OFF
      -Xep:NonApiType:OFF -Xep:ReferenceEquality:OFF
    </errorprone.options>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>5.14.5</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>commons-io</groupId>
        <artifactId>commons-io</artifactId>
        <version>2.22.0</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.0</version>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.6</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <version>1.9.3</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.3.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.4.2</version>
        </plugin>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.8.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.14.1</version>
          <configuration>
            <compilerArgs>
              <!-- Linking each concatenation at run time is a good part of a short command. -->
              <arg>-XDstringConcat=inline</arg>
            </compilerArgs>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.5.4</version>
          <configuration>
            <forkCount>2</forkCount>
            <argLine>-XX:+UseSerialGC -Dfile.encoding=UTF-8</argLine>
            <environmentVariables>
              <IPATH_NO_BACKTRACE>1</IPATH_NO_BACKTRACE>
              <LC_ALL>C.UTF-8</LC_ALL>
            </environmentVariables>
            <systemPropertyVariables>
              <twin.root>${twin.root}</twin.root>
              <jqwik.database>${project.build.directory}/jqwik-database-${surefire.forkNumber}</jqwik.database>
              <jqwik.reporting.onlyfailures>true</jqwik.reporting.onlyfailures>
            </systemPropertyVariables>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <profile>
      <id>quick</id>
      <activation>
        <property>
          <name>quick</name>
        </property>
      </activation>
      <properties>
        <maven.test.skip>true</maven.test.skip>
      </properties>
    </profile>

    <!-- Needs JDK 17: Checkstyle and Error Prone are the last releases that run on it. -->
    <profile>
      <id>lint</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-clean-plugin</artifactId>
            <executions>
              <!-- Classes left by a quick build would count as up to date and escape Error Prone. -->
              <execution>
                <id>drop-unchecked-classes</id>
                <phase>initialize</phase>
                <goals>
                  <goal>clean</goal>
                </goals>
                <configuration>
                  <excludeDefaultDirectories>true</excludeDefaultDirectories>
                  <filesets>
                    <fileset>
                      <directory>${project.build.outputDirectory}</directory>
                      <includes>
                        <include>**/*.class</include>
                      </includes>
                    </fileset>
                  </filesets>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>-Werror</arg>
                    <arg>${javac.lint}</arg>
                    <arg>-XDcompilePolicy=simple</arg>
                    <arg>--should-stop=ifError=FLOW</arg>
                    <arg>-Xplugin:ErrorProne ${errorprone.options}</arg>
                  </compilerArgs>
                  <annotationProcessorPaths>
                    <path>
                      <groupId>com.google.errorprone</groupId>
                      <artifactId>error_prone_core</artifactId>
                      <version>2.42.0</version>
                    </path>
                    <path>
                      <groupId>com.uber.nullaway</groupId>
                      <artifactId>nullaway</artifactId>
                      <version>0.12.10</version>
                    </path>
                  </annotationProcessorPaths>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <version>3.0.0</version>
            <configuration>
              <lineEndings>UNIX</lineEndings>
              <java>
                <palantirJavaFormat>
                  <version>2.80.0</version>
                </palantirJavaFormat>
              </java>
            </configuration>
            <executions>
              <execution>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-checkstyle-plugin</artifactId>
            <version>3.6.0</version>
            <configuration>
              <configLocation>${twin.root}/.ci/checkstyle.xml</configLocation>
              <includeResources>false</includeResources>
              <includeTestResources>false</includeTestResources>
              <sourceDirectories>
                <directory>src/main/java</directory>
                <directory>src/test/java</directory>
              </sourceDirectories>
            </configuration>
            <dependencies>
              <dependency>
                <groupId>com.puppycrawl.tools</groupId>
                <artifactId>checkstyle</artifactId>
                <version>12.3.1</version>
              </dependency>
            </dependencies>
            <executions>
              <execution>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
