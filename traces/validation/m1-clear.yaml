# Vulkan-Samples render_passes on a Mali-G71, with the colour load op CLEAR.
# The scene is a stand-in: its traffic is unpublished, and cancels between the two variants.
gpumem_trace: 1
resources:
  screen: {format: rgba8, size: [2220, 1080]}
  depth: {format: d32f, size: [2220, 1080]}
  art: {format: astc_6x6, size: [2048, 2048], mips: 12}
frames:
  - commands:
      - pass: scene
        color: [{resource: screen, load: clear, store: store}]
        depth: {resource: depth, load: clear, store: store}
        draws: [{triangles: 260000, culled: 0.5, overdraw: 2, textures: [art]}]
      - {present: screen}
