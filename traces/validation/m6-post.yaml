# Vulkan-Samples msaa on a Mali-G76: one sample, and an outline pass that samples colour and depth.
# The scene is a stand-in: its traffic is unpublished, and cancels between the two variants.
gpumem_trace: 1
resources:
  scene: {format: rgba8, size: [2168, 1080]}
  screen: {format: rgba8, size: [2168, 1080]}
  depth: {format: d32f, size: [2168, 1080]}
  art: {format: astc_6x6, size: [2048, 2048], mips: 12}
frames:
  - commands:
      - pass: scene
        color: [{resource: scene, load: clear, store: store}]
        depth: {resource: depth, load: clear, store: store}
        draws: [{triangles: 260000, culled: 0.5, overdraw: 2, textures: [art]}]
      - pass: outline
        color: [{resource: screen, load: dont_care, store: store}]
        draws: [{fullscreen: true, textures: [scene, depth]}]
      - {present: screen}
