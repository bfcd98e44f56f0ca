apiVersion: portcullis/v1
kind: Library
metadata:
  name: controller-images
spec:
  deprecated: true
  summary: Which images hold ingress-nginx, and what each release's image expects of its container.
  imports: [images, releases]
  let:
    controllerRepositories: images.controllerRepositories
    controllerTags: images.controllerTags
    controllerVersions: releases.controllerVersions
    lastControllerRelease: releases.lastControllerRelease
    controllerReleases: releases.controllerReleases
    controllerUsers: images.controllerUsers
    controllerWrittenPaths: images.controllerWrittenPaths
    controllerAuthPath: images.controllerAuthPath
  functions:
    controllerImage: { args: [reference], return: images.describe(reference) }
    isControllerRelease: { args: [version], return: releases.isRelease(version) }
    hasUpstreamFiles: { args: [controller], return: images.hasUpstreamFiles(controller) }
    onWritableVolume: { args: [controller, path], return: 'images.onWritableVolume(object, controller, path)' }
    pathsWrittenInImage: { args: [controller], return: 'images.pathsWrittenInImage(object, controller)' }
