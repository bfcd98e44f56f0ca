apiVersion: portcullis/v1
kind: Library
metadata:
  name: controls
spec:
  summary: The access controls that annotations for ingress-nginx ask for, and whether something else provides them.
  imports: [meta, prefixes]
  exports: [askedBy, isProvided, title, titles]

  data:
    # Each control in words, after "behind".
    titles:
      basic-auth: a password
      external-auth: an external sign-in
      source-range: a list of allowed addresses
      source-denylist: a list of refused addresses
      client-certificate: a client certificate
      rate-limit: a rate limit
      firewall: a web application firewall
      snippet: a snippet that refuses requests
    # The control that each annotation switches on.
    switches:
      auth-type: basic-auth
      auth-url: external-auth
      allowlist-source-range: source-range
      whitelist-source-range: source-range
      denylist-source-range: source-denylist
      auth-tls-secret: client-certificate
      limit-rps: rate-limit
      limit-rpm: rate-limit
      limit-connections: rate-limit
      enable-modsecurity: firewall
      configuration-snippet: snippet
      server-snippet: snippet
    # The controls that can stand in for each other.
    signIns: [basic-auth, external-auth]

  functions:
    # The controls that an object's annotations ask for, as {key, name, control}.
    askedBy:
      args: [object]
      return: >-
        prefixes.standardNames(object).filter(name, name in switches && isOn(object, name))
          .map(name, {'key': prefixes.standardPrefix + name, 'name': name, 'control': switches[name]})

    isOn:
      args: [object, name]
      let:
        value: prefixes.standardValue(object, name).trim()
        control: switches[name]
      return: >-
        control == 'source-range' ? prefixes.restrictsSources(object, prefixes.standardPrefix + name)
        : control == 'client-certificate'
        ? value != '' && prefixes.standardValue(object, 'auth-tls-verify-client') in ['', 'on']
        : control == 'rate-limit' ? value.matches('^[1-9]')
        : control == 'firewall' ? meta.isTrue(value)
        : control == 'snippet' ? value.matches(r'(?m)(^|[;{])\s*(deny\s|auth_request\s+/|return\s+40[13])')
        : value != ''

    # Whether a control is provided by one of some guards, as {cause, controls}, or may be.
    isProvided:
      args: [control, guards]
      let:
        fitting: "['any'] + (control in signIns ? signIns : [control])"
      return: guards.exists(guard, control == 'snippet' || guard.controls.exists(one, one in fitting))

    # Some controls, as askedBy gives them, for a message: a password (auth-type) and a rate limit (limit-rps).
    title:
      args: [asked]
      return: asked.map(one, titles[one.control] + ' (' + one.name + ')').join(' and ')
