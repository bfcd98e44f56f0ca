apiVersion: portcullis/v1
kind: Policy
metadata:
  name: gateway-class
spec:
  summary: A Gateway needs a GatewayClass that a controller has accepted.
  symptom: >-
    The Gateway gets no address, and its status stays at "Waiting for controller" with a date in 1970
  kinds: [Gateway]
  imports: [gateways, meta, wording]
  let:
    name: object.?spec.gatewayClassName.orValue('')
    found: cluster.seen('gateways.classes', name)
    class: found[0]
  when: name != ''
  rules:
    - name: missing
      action: warn
      let:
        existing: gateways.classNames
        meant: nearest(name, existing).or(existing[?0])
        offer: >-
          existing.size() == 0 ? 'The cluster has none.' : 'The cluster has ' + wording.namesTitle(existing) + '.'
        advice: >-
          meant.optMap(other, 'Use one that exists, as in "gatewayClassName: ' + other + '".')
            .orValue('Install an implementation of Gateway API, and create its GatewayClass.')
      when: found.size() == 0 && !(name in existing)
      field: object.spec.gatewayClassName
      message: There is no GatewayClass ${name}. ${offer}
      fix: ${advice}

    - name: not-accepted
      action: warn
      let:
        # A class is Pending from its creation until its controller has started.
        mayBeStarting: >-
          class.created != '' && meta.creationTime(object) != ''
          && timestamp(meta.creationTime(object)) - timestamp(class.created) < duration('10m')
        isPending: class.refusal in ['Pending', 'Waiting']
        cause: >-
          isPending ? 'No controller called ' + class.controller + ' has accepted GatewayClass ' + name
          : class.controller + ' refuses GatewayClass ' + name + ' with ' + class.refusal
      when: found.size() > 0 && class.refusal != '' && !(isPending && mayBeStarting)
      field: object.spec.gatewayClassName
      message: ${cause}.
      fix: >-
        Check its controllerName and parametersRef, and that the controller runs: kubectl describe gatewayclass ${name}
