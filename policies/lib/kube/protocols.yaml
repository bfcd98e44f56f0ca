apiVersion: portcullis/v1
kind: Library
metadata:
  name: protocols
spec:
  summary: What the port of a Service speaks.
  exports: [expectsTls, rawProtocolOf, speaksPlainHttp]

  data:
    # Numbers that web applications also like, such as Kafka's 9092, are left out.
    rawPortNumbers:
      '22': SSH
      '25': SMTP
      '389': LDAP
      '587': SMTP
      '636': LDAP
      '1433': SQL Server
      '1521': Oracle Database
      '1883': MQTT
      '3306': MySQL
      '5432': PostgreSQL
      '5672': AMQP
      '6379': Redis
      '9042': Cassandra
      '11211': Memcached
      '27017': MongoDB
    # Protocols other than HTTP, by the name or the appProtocol that a port has for them.
    rawPortNames:
      amqp: AMQP
      cql: Cassandra
      kafka: Kafka
      ldap: LDAP
      mariadb: MySQL
      memcached: Memcached
      mongo: MongoDB
      mongodb: MongoDB
      mqtt: MQTT
      mssql: SQL Server
      mysql: MySQL
      postgres: PostgreSQL
      postgresql: PostgreSQL
      redis: Redis
      smtp: SMTP
      ssh: SSH
    # Ports besides 80 on which applications usually speak plain HTTP.
    usualHttpPorts: ['3000', '5000', '8000', '8080', '8081', '8888']

  checks:
    rawPortNumbers: "key.matches('^[1-9][0-9]{0,4}$') ? '' : 'The key must be the number of a port.'"
    rawPortNames: "key == key.lowerAscii() ? '' : 'The key must be in lower case, as the names of ports are.'"
    usualHttpPorts: "value.matches('^[1-9][0-9]{0,4}$') ? '' : 'Write the number of a port, in quotes.'"

  functions:
    # What a Service's port speaks, if that is plainly not HTTP; else ''. The web interface of a database is often named
    # after it, so a name does not count on a usual HTTP port.
    rawProtocolOf:
      args: [port]
      let:
        name: port.?name.orValue('')
        declared: port.?appProtocol.orValue('tcp').lowerAscii()
        number: string(port.?port.orValue(0))
        target: string(port.?targetPort.orValue(number))
        byNumber: rawPortNumbers[?target].or(rawPortNumbers[?number]).orValue('')
        byName: rawPortNames[?name.replace('tcp-', '')].orValue('')
        onWebPort: "[number, target].exists(n, n in usualHttpPorts || n in ['80', '443', '8443', 'http', 'https'])"
        looksLikeWeb: onWebPort || name.matches('http|web|ws$|grpc')
      return: >-
        declared != 'tcp' ? rawPortNames[?declared].orValue('')
        : target in rawPortNumbers ? byNumber
        : byNumber + byName == '' || looksLikeWeb ? ''
        : byNumber != '' ? byNumber : byName

    # Whether a Service's port expects TLS: by appProtocol, else by its name, else by where it leads. Port 443 alone
    # often leads to a plain 8080.
    expectsTls:
      args: [port]
      let:
        name: port.?name.orValue('')
        words: name.split('-')
        target: string(port.?targetPort.orValue(0))
        looksPlain: name == 'http' || 'http' in words || target in ['80', 'http']
        looksSecure: words.exists(word, word in ['https', 'tls', 'ssl']) || target == 'https' || target.endsWith('443')
      return: >-
        has(port.appProtocol) ? port.appProtocol.lowerAscii() in ['https', 'kubernetes.io/wss']
        : !looksPlain && looksSecure

    # Whether a Service's port is certain to speak HTTP without TLS. A name alone does not prove it: the charts of
    # OpenSearch, Vault and MinIO keep the name http when TLS is on, and Argo CD answers both on ports 80 and 443.
    speaksPlainHttp:
      args: [port, service]
      let:
        number: port.?port.orValue(0)
        target: string(port.?targetPort.orValue(0))
        namedPlain: "'http' in port.?name.orValue('').split('-')"
        onSameTarget: service.ports.filter(other, string(other.?targetPort.orValue(0)) == target)
        mayBeSecure: >-
          string(number).endsWith('443') || target.endsWith('443')
          || onSameTarget.exists(other, expectsTls(other) || other.?port.orValue(0) == 443)
        hasSecureTwin: service.ports.exists(other, other.?name.orValue('') == 'https')
        declaredPlain: port.appProtocol.lowerAscii() in ['http', 'kubernetes.io/h2c', 'kubernetes.io/ws']
        looksPlain: namedPlain && (hasSecureTwin || string(number) in usualHttpPorts || target in usualHttpPorts)
      return: >-
        target == '80' ? !expectsTls(port)
        : mayBeSecure ? false
        : has(port.appProtocol) ? declaredPlain
        : number == 80 || looksPlain
