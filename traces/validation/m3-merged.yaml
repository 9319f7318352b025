# Vulkan-Samples render_subpasses on a Mali-G71: G-buffer and lighting as subpasses.
# The scene is a stand-in: its traffic is unpublished, and cancels between the two variants.
gpumem_trace: 1
resources:
  screen: {format: rgba8, size: [2220, 1080]}
  depth: {format: d32f, size: [2220, 1080]}
  albedo: {format: rgba8, size: [2220, 1080]}
  normal: {format: rgb10a2, size: [2220, 1080]}
  art: {format: astc_6x6, size: [2048, 2048], mips: 12}
frames:
  - commands:
      - pass: deferred
        color:
          - {resource: screen, load: clear, store: store}
          - {resource: albedo, load: clear, store: dont_care}
          - {resource: normal, load: clear, store: dont_care}
        depth: {resource: depth, load: clear, store: dont_care}
        draws:
          - {triangles: 260000, culled: 0.5, overdraw: 2, textures: [art], writes: [albedo, normal]}
          - {fullscreen: true, depth_test: off, fetch: [albedo, normal, depth], writes: [screen]}
      - {present: screen}
