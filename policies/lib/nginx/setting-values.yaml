apiVersion: portcullis/v1
kind: Library
metadata:
  name: setting-values
spec:
  summary: The values that each key of the controller's ConfigMap takes, and what a bad one does.
  imports: [annotation-repairs, annotation-values, meta, setting-names]
  exports: [bufferSizes, isDefault, isIgnored, isRefused, mended, reachesNginx, sizeTitle, typeOf]

  data:
    # The types of values, by name. The controller decodes a value, and nginx then parses what the template makes of it.
    # read      the pattern of what the controller can use; it keeps the default in place of anything else
    # accepted  the pattern of what nginx accepts, once trimmed and out of its quotes
    # each      the same for each item between commas that is no IP address or CIDR block
    # wants     a good value, in words
    # like      an annotation whose values are repaired in the same way
    # outcome   what a bad value does, where that is not the usual
    # logged    nginx's words for a bad value, where they are not "invalid value"
    settingTypes:
      authURL:
        read: '^$|^[A-Za-z][A-Za-z0-9+.-]*://[^/\s][^\n]*$'
        wants: a URL with its scheme, on one line
        outcome: The controller drops it, so everyone gets in.
      bodySize:
        read: '^\s*([0-9]+[kKmMgG]?)?\s*$'
        wants: a whole number with an optional k, m or g, such as 8m
        like: proxy-body-size
        outcome: The controller leaves it out, so nginx answers 413 to a body over 1m.
      bool: { read: '^([01tTfF]|true|True|TRUE|false|False|FALSE)?$', wants: true or false, like: ssl-redirect }
      buffers: { accepted: '^0*[1-9][0-9]*\s+[0-9]+[kKmM]?$', wants: 'a number and a size, such as "4 16k"' }
      count:
        {
          read: &int '^([+-]?([0-9][0-9_]*|0[xXoObB]\w+))?$',
          accepted: &unsigned '^[^-]*$',
          wants: a whole number without a unit or a sign,
        }
      duration: { read: '^[+-]?(0|([0-9.]+(ns|us|µs|ms|s|m|h))+)$', wants: 'a time with its unit, such as 5s' }
      errorStatus:
        read: *int
        accepted: '^([45][0-9][0-9])?$'
        wants: a status from 400 to 599
        logged: value must be between 400 and 599
      fileSize:
        read: '^\s*([0-9]+[kKmMgG]?)?\s*$'
        accepted: '^[^gG]*$'
        wants: &size a whole number with an optional k or m, such as 16k
        like: proxy-buffer-size
      float: { read: '^([+-]?[0-9.]+([eE][+-]?[0-9]+)?)?$', wants: 'a number, such as 0.5' }
      httpVersion: { accepted: '^1\.[01]$', wants: 1.0 or 1.1, like: proxy-http-version }
      int: { read: *int, wants: a whole number without a unit }
      level: { read: *int, accepted: '^[1-9]?$', wants: a level from 1 to 9, logged: value must be between 1 and 9 }
      loadBalance:
        read: '^((?i:round.?robin)|ewma|chash|chashsubset|sticky_balanced|sticky_persistent)?$'
        wants: round_robin or ewma
        like: load-balance
        outcome: The controller falls back to round_robin.
      logLevel:
        accepted: '^((debug\w*|info|notice|warn|error|crit|alert|emerg)\s*)*$'
        wants: one of debug, info, notice, warn, error, crit, alert, emerg
        logged: invalid log level
      nextUpstream:
        accepted: >-
          (?i)^((off|error|timeout|invalid_header|non_idempotent|updating|http_(403|404|429|50[0234]))(\s+|$))+$
        wants: conditions separated by spaces, such as "error timeout http_502"
        like: proxy-next-upstream
      onOff: { accepted: '(?i)^(on|off)$', wants: on or off, like: proxy-buffering }
      optionalSize: { accepted: '^([0-9]+[kKmM]?)?$', wants: *size, like: proxy-buffer-size }
      protocols:
        accepted: '(?i)^((SSLv[23]|TLSv1(\.[123])?)(\s+|$))+$'
        wants: protocols separated by spaces, such as "TLSv1.2 TLSv1.3"
      ranges:
        each: '^(all|unix:)$'
        wants: &ranges IP addresses or CIDR blocks separated by commas
        like: whitelist-source-range
        logged: invalid parameter
      redirectStatus: { read: '^(30[1278])?$', wants: 'one of 301, 302, 307, 308' }
      reference: { read: '^([^/\s]+/[^/\s]+)?$', wants: the NAMESPACE/NAME of an object }
      replacement: { accepted: '^off$|\s', wants: 'off, or a text and its replacement', logged: invalid parameter }
      riskLevel:
        read: '(?i)^(low|medium|high|critical)?$'
        wants: one of Low, Medium, High, Critical
        outcome: The controller takes it for Low, and refuses Ingresses with riskier annotations.
      seconds: { read: *int, accepted: *unsigned, wants: a number of seconds without a unit, like: proxy-read-timeout }
      size: { accepted: '^[0-9]+[kKmM]?$', wants: *size, like: proxy-buffer-size }
      statusList:
        read: '^(\s*([345][0-9][0-9]\s*)?(,|$))*$'
        wants: statuses from 300 to 599 separated by commas
        outcome: The controller leaves out the items that are not.
      streamTime:
        accepted: &time '^([0-9]+(ms|[smhdwMy])? *)+$'
        wants: &timeInWords a time in whole numbers, such as 90s or 1h30m
        outcome: Once there is a TCP or UDP service, nginx refuses it, and no Ingress gets updates.
      time: { accepted: *time, wants: *timeInWords }
      trustedRanges:
        each: '^(unix:|[A-Za-z0-9.-]*[A-Za-z][A-Za-z0-9.-]*)$'
        wants: *ranges
        like: whitelist-source-range
        logged: host not found in set_real_ip_from
      workers: { accepted: '^(auto|[0-9]+)$', wants: auto or a whole number }
    # The bytes in each unit of size that nginx has for buffers.
    bytesPerUnit: { '': 1, k: 1024, m: 1048576 }

  checks:
    settingTypes: >-
      !has(value.wants) ? 'It needs wants, which says a good value in words.'
      : [?value.?read, ?value.?accepted, ?value.?each].map(pattern, annotationValues.patternProblem(pattern))
          .findFirst(problem, problem != '').orValue('')

  functions:
    # The entry of settingTypes for a known key. A key without one takes any text.
    typeOf:
      args: [name]
      return: settingTypes[?settingNames.knownSettings[name].?type.orValue('')].orValue({})

    # Whether the controller cannot use the value of a known key.
    isIgnored:
      args: [name, written]
      return: has(typeOf(name).read) && !written.matches(typeOf(name).read)

    # Whether nginx refuses the value of a known key. One with a comment or a further directive is not judged.
    isRefused:
      args: [name, written]
      let:
        rule: typeOf(name)
        text: unquoted(written)
        isSnippet: written.matches(r'#|;\s*[a-z_]+\s')
        items: written.split(',').filter(item, item != '').map(item, unquoted(item))
        hasBadItem: has(rule.each) && items.exists(item, !isAddress(item) && !item.matches(rule.each))
      return: >-
        !isIgnored(name, written) && !isSnippet && (has(rule.accepted) && !text.matches(rule.accepted) || hasBadItem)

    unquoted:
      args: [text]
      return: text.trim().replace('"', '').replace("'", '')

    # Unlike CEL, nginx takes an IPv4 address with leading zeros.
    isAddress:
      args: [text]
      return: >-
        text.matches(r'^(0*(1?\d?\d|2[0-4]\d|25[0-5])\.){3}0*(1?\d?\d|2[0-4]\d|25[0-5])(/0*([12]?\d|3[0-2]))?$')
        || text != '' && annotationValues.fitsType('cidrList', text)

    # Whether the template uses a known key, given the ConfigMap's data.
    reachesNginx:
      args: [name, data]
      let:
        switches: settingNames.knownSettings[name].?onlyWith.orValue([])
        texts: switches.map(key, data[?key].orValue(defaultOf(key)))
      return: size(texts) == 0 || texts.exists(text, meta.isTrue(text) || text.matches('^[1-9][0-9]*$'))

    defaultOf:
      args: [name]
      return: string(settingNames.knownSettings[name].?default.orValue(''))

    # Whether a bad value was meant to be the key's default, so that ignoring it does no harm.
    isDefault:
      args: [name, written]
      return: mended(name, written) == optional.of(defaultOf(name))

    # The good value that a bad one was plainly meant to be, as an optional. Helm writes a million as 1e+06.
    mended:
      args: [name, written]
      let:
        text: unquoted(written)
        bare: "text.endsWith(';') ? text.substring(0, size(text) - 1) : text"
        asNumber: "text.matches(r'^\\d(\\.\\d+)?e\\+(0\\d|1[0-5])$') ? [string(int(double(text)))] : []"
        asAnnotation: typeOf(name).?like.optFlatMap(like, annotationRepairs.mended(like, bare))
        asWords: bare.findAll(r'[^,\s]+').join(' ')
      return: >-
        (asNumber + [?asAnnotation, asWords])
          .findFirst(guess, guess != '' && !isIgnored(name, guess) && !isRefused(name, guess))

    # The proxy buffers that a controller makes of a ConfigMap's data, as {number, size, busy, tempFile}, in bytes.
    # `busy` is 0 where it is left to nginx, and a value that is no size gives -1.
    bufferSizes:
      args: [controller, data]
      let:
        number: data[?'proxy-buffers-number'].orValue('')
        busyDefault: "inVersions(controller.version, '1.13.0..1.13.1') ? '8k' : ''"
        busy: >-
          settingNames.isReadBy(controller, 'proxy-busy-buffers-size')
          ? data[?'proxy-busy-buffers-size'].orValue(busyDefault) : ''
      return:
        number: "number.matches('^[0-9]{1,6}$') ? int(number) : 4"
        size: bytesIn(data[?'proxy-buffer-size'].orValue('4k'))
        busy: "busy == '' ? 0 : bytesIn(busy)"
        tempFile: bytesIn(data[?'proxy-max-temp-file-size'].orValue('1024m'))

    bytesIn:
      args: [written]
      let:
        text: unquoted(written).lowerAscii()
      return: >-
        text.matches('^[0-9]{1,6}[km]?$') ? int(text.find('[0-9]+')) * bytesPerUnit[text.find('[km]')] : -1

    # A number of bytes as nginx writes it, such as 16k.
    sizeTitle:
      args: [count]
      return: >-
        count % 1048576 == 0 ? string(count / 1048576) + 'm'
        : count % 1024 == 0 ? string(count / 1024) + 'k' : string(count)
