apiVersion: portcullis/v1
kind: Policy
metadata:
  name: controller-digest
spec:
  summary: An image with both a tag and a digest is pulled by its digest.
  description: >-
    Upstream's chart pins a digest, so a new tag alone upgrades nothing. Where the digest is that of a published
    release, the other policies judge that release.
  symptom: The controller logs another release than its tag names, and an upgrade has no effect
  kinds: [Workload]
  imports: [controllers, digests, releases]
  for:
    controller: controllers.containers(object)
  let:
    image: parseImage(controller.container.image)
    pinned: digests.releaseOf(image.digest)
    tagged: releaseIn(image.tag)
  rules:
    - name: tag-differs
      action: warn
      when: pinned != '' && releases.isRelease(tagged) && tagged != pinned
      field: controller.container.image
      message: The tag says ${tagged}, but the digest is that of ${pinned}, which is what will run.
      fix: >-
        To run ${tagged}, use its digest or none (chart values controller.image.digest and digestChroot). To stay on
        ${pinned}, write the tag v${pinned}.
