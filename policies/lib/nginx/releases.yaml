apiVersion: portcullis/v1
kind: Library
metadata:
  name: releases
spec:
  summary: The releases of ingress-nginx, which Kubernetes each can run on, and their published vulnerabilities.
  # prettier-ignore
  exports:
    [controllerAdvisories, controllerForKubernetes, controllerVersions, incompatibility, isRelease, keyProblem,
     lastControllerRelease, rangeProblem, releaseProblem, within]

  data:
    # The range of releases that the tables about the controller describe. They say nothing of any other.
    controllerVersions: 0.9.0..1.15.1
    # The last release of ingress-nginx.
    lastControllerRelease: 1.15.1
    # Every release of ingress-nginx, with spaces between them.
    controllerReleases: >-
      0.9.0 0.10.0 0.10.1 0.10.2 0.11.0 0.12.0 0.13.0 0.14.0 0.15.0 0.16.0 0.16.1 0.16.2 0.17.0 0.17.1 0.18.0 0.19.0
      0.20.0 0.21.0 0.22.0 0.23.0 0.24.0 0.24.1 0.25.0 0.25.1 0.26.0 0.26.1 0.26.2 0.27.0 0.27.1 0.28.0 0.29.0 0.30.0
      0.31.0 0.31.1 0.32.0 0.33.0 0.34.0 0.34.1 0.35.0 0.40.0 0.40.1 0.40.2 0.41.0 0.41.1 0.41.2 0.42.0 0.43.0 0.44.0
      0.45.0 0.46.0 0.47.0 0.48.1 0.49.0 0.49.1 0.49.2 0.49.3 0.50.0 0.51.0 1.0.0 1.0.1 1.0.2 1.0.3 1.0.4 1.0.5 1.1.0
      1.1.1 1.1.2 1.1.3 1.2.0 1.2.1 1.3.0 1.3.1 1.4.0 1.5.1 1.6.4 1.7.0 1.7.1 1.8.0 1.8.1 1.8.2 1.8.4 1.8.5 1.9.0 1.9.1
      1.9.3 1.9.4 1.9.5 1.9.6 1.10.0 1.10.1 1.10.2 1.10.3 1.10.4 1.10.5 1.10.6 1.11.0 1.11.1 1.11.2 1.11.3 1.11.4
      1.11.5 1.11.6 1.11.7 1.11.8 1.12.0 1.12.1 1.12.2 1.12.3 1.12.4 1.12.5 1.12.6 1.12.7 1.12.8 1.13.0 1.13.1 1.13.2
      1.13.3 1.13.4 1.13.5 1.13.6 1.13.7 1.13.8 1.13.9 1.14.0 1.14.1 1.14.2 1.14.3 1.14.4 1.14.5 1.15.0 1.15.1
    # Hard limits only. Outside the versions that upstream tested, a release is not known to be broken.
    controllerIncompatibilities:
      - versions: 0.9.0..0.51.0
        kubernetes: 1.22..
        cause: it reads Ingresses through the v1beta1 API, which Kubernetes 1.22 removed
      - { versions: 0.40.0..0.51.0, kubernetes: ..1.13, cause: it needs Kubernetes 1.14 or later }
      - { versions: 1.0.0.., kubernetes: ..1.18, cause: it needs the Ingress API v1 of Kubernetes 1.19 }
      - versions: 1.4.0..
        kubernetes: 1.19..1.20
        cause: it finds backends through the EndpointSlice API v1 of Kubernetes 1.21
    # The release to recommend, by Kubernetes version: the last that upstream tested on it, or else one that works.
    controllerForKubernetes:
      ..1.13: 0.35.0
      1.14..1.18: 0.49.3
      '1.19': 1.2.1
      1.20..1.21: 1.3.1
      '1.22': 1.4.0
      '1.23': 1.6.4
      '1.24': 1.8.4
      '1.25': 1.9.6
      1.26..1.27: 1.11.8
      '1.28': 1.12.8
      '1.29': 1.13.9
      '1.30': 1.14.5
      1.31..: 1.15.1
    # The controller's own security advisories, as {id, affects, unlessFlag}. Those of nginx and the base image are left
    # out.
    controllerAdvisories:
      - { id: CVE-2020-8553, affects: [..0.27] }
      - { id: CVE-2021-25742, affects: [..0.49.0, 1.0.0] }
      - { id: CVE-2021-25745, affects: [..1.1] }
      - { id: CVE-2021-25746, affects: [..1.1] }
      - { id: CVE-2021-25748, affects: [..1.2.0] }
      - { id: CVE-2022-4886, affects: [..1.7] }
      - { id: CVE-2023-5043, affects: [..1.8] }
      - { id: CVE-2023-5044, affects: [..1.8] }
      - { id: CVE-2023-44487, affects: [..1.8.3, 1.9.0..1.9.2] }
      - { id: CVE-2024-7646, affects: [..1.10.3, 1.11.0..1.11.1] }
      - { id: CVE-2025-1097, affects: [..1.11.4, 1.12.0] }
      - { id: CVE-2025-1098, affects: [..1.11.4, 1.12.0] }
      - { id: CVE-2025-24513, affects: [..1.11.4, 1.12.0] }
      - { id: CVE-2025-24514, affects: [..1.11.4, 1.12.0], unlessFlag: enable-annotation-validation }
      - { id: CVE-2025-15566, affects: [..1.12.4, 1.13.0] }
      - { id: CVE-2026-1580, affects: [..1.13.6, 1.14.0..1.14.2] }
      - { id: CVE-2026-24512, affects: [..1.13.6, 1.14.0..1.14.2] }
      - { id: CVE-2026-24513, affects: [..1.13.6, 1.14.0..1.14.2] }
      - { id: CVE-2026-3288, affects: [..1.13.7, 1.14.0..1.14.3] }
      - { id: CVE-2026-4342, affects: [..1.13.8, 1.14.0..1.14.4, 1.15.0] }

  checks:
    controllerVersions: rangeProblem(value)
    lastControllerRelease: releaseProblem(value)
    controllerIncompatibilities: >-
      ['versions', 'kubernetes', 'cause'].all(field, field in value) ? rangeProblem([value.versions, value.kubernetes])
      : 'It needs versions, kubernetes and cause.'
    controllerForKubernetes: >-
      releaseProblem(value) != '' ? releaseProblem(value) : keyProblem(key, controllerForKubernetes)
    controllerAdvisories: >-
      has(value.id) && has(value.affects) ? rangeProblem(value.affects) : 'It needs id and affects.'

  functions:
    # Whether upstream published a release of this number.
    isRelease:
      args: [version]
      return: version != '' && (' ' + controllerReleases + ' ').contains(' ' + version + ' ')

    # Whether a controller's release is in the ranges, taking an unknown one for the last.
    within:
      args: [controller, ranges]
      return: "inVersions(controller.version == '' ? lastControllerRelease : controller.version, ranges)"

    # Why a release cannot work on this cluster's Kubernetes, as an optional {versions, kubernetes, cause}.
    incompatibility:
      args: [version]
      return: >-
        controllerIncompatibilities
          .findFirst(limit, inVersions(version, limit.versions) && inVersions(cluster.version, limit.kubernetes))

    # For `checks`: what is wrong with the number of a release, or ''.
    releaseProblem:
      args: [release]
      return: >-
        type(release) == string && release != '' && releaseIn(release) == release ? ''
        : string(release) + ' is not the number of a release, such as 1.15.1.'

    # For `checks`: what is wrong with a version range or a list of them, or ''.
    rangeProblem:
      args: [ranges]
      let:
        wrong: '[ranges].flatten(2).findFirst(range, !isRange(range))'
        advice: "' is not a version range. Write one like 1.2.0..1.4.1, 1.22.. or ..1.21, and a lone 1.22 in quotes.'"
      return: wrong.optMap(range, string(range) + advice).orValue('')

    # For `checks`: what is wrong with a key of a table that forVersion reads, or ''. Only the first key that holds a
    # version counts there, so an overlap would hide an entry.
    keyProblem:
      args: [range, table]
      let:
        rival: table.findFirst(other, other != range && isRange(other) && inVersions(lowestOf(range), other))
      return: >-
        isRange(range) ? rival.optMap(other, 'Its versions overlap those of the entry ' + other + '.').orValue('')
        : rangeProblem(range)

    isRange:
      args: [range]
      return: >-
        type(range) == string && range != '' && size(range.split('..')) <= 2
        && range.split('..').all(bound, bound.matches(r'^(v?\d{1,9}(\.\d{1,9}){0,2})?$'))
        && inVersions(lowestOf(range), range)

    lowestOf:
      args: [range]
      return: "range.startsWith('..') ? '0' : range.split('..')[0]"
