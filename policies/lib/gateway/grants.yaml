apiVersion: portcullis/v1
kind: Library
metadata:
  name: grants
spec:
  summary: The ReferenceGrants that let an object refer to one in another namespace.
  imports: [meta]
  exports: [isLacking, written]

  kinds:
    # Every release serves v1beta1.
    ReferenceGrant:
      {
        group: gateway.networking.k8s.io,
        versions: [v1beta1, v1, v1alpha2],
        plural: referencegrants,
        scope: Namespaced,
      }

  functions:
    # Whether an object needs a grant to refer to a target, as referenceTarget gives it, and has none.
    isLacking:
      args: [object, target]
      let:
        candidates: cluster.find('byEnds', endsKey(meta.namespaceOf(object), target.namespace), target.namespace)
      return: target.namespace != meta.namespaceOf(object) && !mayRefer(object, target, candidates)

    # The grant that would do, as YAML on one line.
    written:
      args: [object, target]
      let:
        ns: meta.namespaceOf(object)
        name: "[ns, object.kind, target.name].join('-').lowerAscii()"
        from: "'{group: %s, kind: %s, namespace: %s}'.format([object.apiVersion.split('/')[0], object.kind, ns])"
        to: >-
          '{group: "%s", kind: %s, name: %s}'.format([target.group, target.kind, target.name])
      return: >-
        '{apiVersion: gateway.networking.k8s.io/v1beta1, kind: ReferenceGrant, '
        + 'metadata: {name: %s, namespace: %s}, spec: {from: [%s], to: [%s]}}'
          .format([name, target.namespace, from, to])

    endsKey:
      args: [fromNamespace, toNamespace]
      return: fromNamespace + ' to ' + toNamespace

  indexes:
    byEnds:
      kinds: [ReferenceGrant]
      keys: object.?spec.from.orValue([]).map(from, endsKey(from.?namespace.orValue(''), meta.namespaceOf(object)))
      value:
        spec: object.?spec.orValue({})
