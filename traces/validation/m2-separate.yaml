# Vulkan-Samples msaa on a Mali-G76: 4x, stored and resolved by vkCmdResolveImage.
# The scene is a stand-in: its traffic is unpublished, and cancels between the two variants.
gpumem_trace: 1
resources:
  samples: {format: rgba8, size: [2168, 1080], samples: 4}
  depth: {format: d32f, size: [2168, 1080], samples: 4}
  screen: {format: rgba8, size: [2168, 1080]}
  art: {format: astc_6x6, size: [2048, 2048], mips: 12}
frames:
  - commands:
      - pass: scene
        color: [{resource: samples, load: clear, store: store}]
        depth: {resource: depth, load: clear, store: dont_care}
        draws: [{triangles: 260000, culled: 0.5, overdraw: 2, textures: [art]}]
      - {resolve: resolve, from: samples, to: screen}
      - {present: screen}
