apiVersion: portcullis/v1
kind: Library
metadata:
  name: releases
spec:
  summary: Which Kubernetes each release of ingress-nginx can run on, and its published vulnerabilities.
  exports: [controllerAdvisories, controllerForKubernetes, incompatibility, within]

  data:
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
    # By Kubernetes version, the last release that upstream tested on it, or else one that works.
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
    # The controller's own advisories; those of nginx and the base image are left out.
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

  functions:
    # Whether a controller's release is in the ranges, taking an unknown one for the last.
    within:
      args: [controller, ranges]
      return: >-
        inVersions(controller.version == '' ? '1.15.1' : controller.version, ranges)

    incompatibility:
      args: [version]
      return: >-
        controllerIncompatibilities
          .filter(limit, inVersions(version, limit.versions) && inVersions(cluster.version, limit.kubernetes)).first()
