apiVersion: portcullis/v1
kind: Library
metadata:
  name: controller-images
spec:
  deprecated: true
  summary: Which images hold ingress-nginx, and what each release's image expects of its container.
  imports: [images]
  let:
    controllerRepositories: images.controllerRepositories
    controllerTags: images.controllerTags
    controllerVersions: images.controllerVersions
    lastControllerRelease: images.lastControllerRelease
    controllerReleases: images.controllerReleases
    controllerUsers: images.controllerUsers
    controllerWrittenPaths: images.controllerWrittenPaths
    controllerAuthPath: images.controllerAuthPath
  functions:
    controllerImage: { args: [reference], return: images.describe(reference) }
    isControllerRelease: { args: [version], return: images.isRelease(version) }
    hasUpstreamFiles: { args: [controller], return: images.hasUpstreamFiles(controller) }
    onWritableVolume: { args: [controller, path], return: 'images.onWritableVolume(object, controller, path)' }
    pathsWrittenInImage: { args: [controller], return: 'images.pathsWrittenInImage(object, controller)' }
