apiVersion: portcullis/v1
kind: Policy
metadata:
  name: stream-services-read
spec:
  summary: A ConfigMap of TCP or UDP services opens no port until a controller's flag names it.
  description: HAProxy's controllers read ConfigMaps of the same form, so nothing is reported while one runs.
  symptom: Connection refused on the TCP or UDP port, and nothing is logged
  kinds: [ConfigMap]
  imports: [controllers, meta, other-controllers, streams]
  when: object.?data.orValue({}).exists(key, text, streams.isEntry(key, text))
  rules:
    - name: unread
      action: warn
      let:
        protocol: "meta.name(object).contains('udp') ? 'UDP' : 'TCP'"
        flag: streams.flagFor(protocol)
        candidates: streams.intendedReaders(object)
        controller: candidates.findFirst(c, c.flags[flag] == '').orValue(candidates[0])
        title: controllers.title(controller)
        other: controller.flags[flag]
        cause: "other == '' ? 'runs without --' + flag : 'takes its ' + protocol + ' services from ' + other"
        advice: >-
          other != '' ? 'Move the entries to the ConfigMap ' + other + '.'
          : 'Add --' + flag + '=' + meta.id(object) + " to the controller's arguments."
        # Helm applies the ConfigMap before the controller.
        flagMayFollow: request.origin == 'admission' && request.operation == 'CREATE' && streams.isFromChart(object)
        mayBeHAProxys: >-
          meta.id(object).contains('haproxy') || otherControllers.inSight.exists(word, word.contains('haproxy'))
      when: size(streams.protocolsOf(object)) == 0 && !flagMayFollow && size(candidates) > 0 && !mayBeHAProxys
      field: object.data
      message: 'No controller opens the ports of this ConfigMap: ${title} ${cause}.'
      fix: ${advice}
