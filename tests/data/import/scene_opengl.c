/* The frame behind opengl.* and zink.*: one draw or call for each thing that an import has to carry over. */
#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLCOREARB
#include <GLFW/glfw3.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 128, HEIGHT = 96, SHADOW = 64, FRAMES = 100000 };

#define GLSL(text) "#version 430 core\n" #text

static const char vertex[] = GLSL(
    layout(location = 0) in vec3 position; layout(location = 1) in vec2 corner;
    layout(location = 2) in vec2 shift; layout(location = 0) uniform vec4 place; out vec2 uv; void main() {
        uv = corner;
        gl_PointSize = 5.0;
        gl_Position = vec4(position.xy * place.w + place.xy + shift, position.z + place.z, 1);
    });
static const char clipped_vertex[] = GLSL(layout(location = 0) in vec3 position; out vec2 uv; void main() {
    uv = position.xy;
    gl_ClipDistance[0] = position.x + position.y - 1.3;
    gl_Position = vec4(position.xy, -0.8, 1);
});
static const char layers[] =
    GLSL(layout(triangles) in; layout(triangle_strip, max_vertices = 6) out; void main() {
        for (int layer = 0; layer < 2; layer++) {
            for (int i = 0; i < 3; i++) {
                gl_Layer = layer;
                gl_Position = gl_in[i].gl_Position * vec4(1, 1, 1, layer + 1);
                EmitVertex();
            }
            EndPrimitive();
        }
    });
static const char subdivide[] = GLSL(layout(triangles) in; out vec2 uv; void main() {
    uv = gl_TessCoord.xy;
    gl_Position = gl_TessCoord.x * gl_in[0].gl_Position + gl_TessCoord.y * gl_in[1].gl_Position +
                  gl_TessCoord.z * gl_in[2].gl_Position;
});
static const char control[] = GLSL(layout(vertices = 3) out; void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    gl_TessLevelInner[0] = gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = gl_TessLevelOuter[2] = 4;
});
static const char nothing[] = GLSL(void main(){});
static const char surface[] = GLSL(in vec2 uv; uniform sampler2D image; layout(location = 0) out vec4 albedo;
                                   layout(location = 1) out vec4 normal; void main() {
                                       albedo = texture(image, uv);
                                       normal = vec4(uv, 0, 1);
                                   });
static const char holed[] =
    GLSL(in vec2 uv; layout(location = 0) out vec4 albedo; layout(location = 1) out vec4 normal; void main() {
        if (fract(uv.x * 4) < 0.25)
            discard;
        albedo = normal = vec4(1);
    });
static const char lighting[] =
    GLSL(in vec2 uv; layout(binding = 1) uniform sampler2D albedo;
         layout(binding = 2) uniform sampler2DArray shadow; out vec4 color; void main() {
             color = texelFetch(albedo, ivec2(gl_FragCoord.xy), 0) * texture(shadow, vec3(uv, 0));
         });
static const char histogram[] = GLSL(
    layout(local_size_x = 8, local_size_y = 8) in;
    layout(rgba16f, binding = 0) readonly uniform image2D source;
    layout(rgba8, binding = 1) writeonly uniform image2D target;
    layout(std430, binding = 0) buffer Bins { uint bins[]; }; void main() {
        vec4 value = imageLoad(source, ivec2(gl_GlobalInvocationID));
        imageStore(target, ivec2(gl_GlobalInvocationID), value);
        atomicAdd(bins[int(value.x * 15)], 1);
    });

struct stage {
    GLenum type;
    const char *text;
};

static GLuint link_stages(const struct stage *stages)
{
    GLuint program = glCreateProgram();
    for (; stages->text; stages++) {
        GLuint shader = glCreateShader(stages->type);
        glShaderSource(shader, 1, &stages->text, NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    char log[1024] = "";
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    fputs(log, stderr);
    return program;
}

#define PROGRAM(...) link_stages((struct stage[]){__VA_ARGS__, {0}})
#define VERTEX                   \
    {                            \
        GL_VERTEX_SHADER, vertex \
    }

static GLuint new_texture(const char *name, GLenum format, int mips, int width, int height)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, mips, format, width, height);
    glObjectLabel(GL_TEXTURE, texture, -1, name);
    return texture;
}

static GLuint new_samples(const char *name, GLenum format)
{
    GLuint buffer;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, 4, format, WIDTH, HEIGHT);
    glObjectLabel(GL_RENDERBUFFER, buffer, -1, name);
    return buffer;
}

static GLuint new_buffer(const char *name, GLenum target, const void *data, size_t size_bytes)
{
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, size_bytes, data, data ? GL_STATIC_DRAW : GL_STREAM_READ);
    glObjectLabel(GL_BUFFER, buffer, -1, name);
    return buffer;
}

static GLuint new_framebuffer(void)
{
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    return framebuffer;
}

static struct {
    GLuint layered, surface, holed, clipped, tessellated, lighting, histogram;
    GLuint shadow_target, gbuffer, samples, lit_target;
    GLuint image, shadow, albedo, normal, lit, toned, history, bins, pixels;
} scene;

static void make_geometry(void)
{
    /* Two unit squares, side by side. */
    static const float vertices[][5] = {{0, 0, 0, 0, 0},    {1, 0, 0, 1, 0},    {0, 1, 0.1f, 0, 1},
                                        {1, 1, 0.1f, 1, 1}, {1.5f, 0, 0, 0, 0}, {2.5f, 0, 0, 1, 0},
                                        {1.5f, 1, 0, 0, 1}, {2.5f, 1, 0, 1, 1}};
    static const float shifts[][2] = {{0, 0}, {0.41f, 0.13f}, {0.83f, 0.27f}};
    static const GLushort indices[] = {0, 1, 2, 2, 1, 3, 0, 1, 2, 3, 0xffff, 4, 5, 6, 7, 0, 1, 3, 2};
    static const GLuint indirect[][5] = {{6, 1, 0, 0, 0}, {6, 2, 0, 4, 1}};
    GLuint array;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    new_buffer("vertices", GL_ARRAY_BUFFER, vertices, sizeof vertices);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof *vertices, NULL);
    glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, sizeof *vertices, (void *)12);
    new_buffer("shifts", GL_ARRAY_BUFFER, shifts, sizeof shifts);
    glVertexAttribPointer(2, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glVertexAttribDivisor(2, 1);
    for (GLuint i = 0; i < 3; i++)
        glEnableVertexAttribArray(i);
    new_buffer("indices", GL_ELEMENT_ARRAY_BUFFER, indices, sizeof indices);
    new_buffer("indirect", GL_DRAW_INDIRECT_BUFFER, indirect, sizeof indirect);
    scene.bins = new_buffer("bins", GL_SHADER_STORAGE_BUFFER, (GLuint[16]){0}, 64);
}

static void make_targets(void)
{
    glGenTextures(1, &scene.shadow);
    glBindTexture(GL_TEXTURE_2D_ARRAY, scene.shadow);
    glTexStorage3D(GL_TEXTURE_2D_ARRAY, 1, GL_DEPTH_COMPONENT16, SHADOW, SHADOW, 2);
    glObjectLabel(GL_TEXTURE, scene.shadow, -1, "shadow");
    scene.shadow_target = new_framebuffer();
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, scene.shadow, 0);
    glDrawBuffer(GL_NONE);

    scene.gbuffer = new_framebuffer();
    scene.albedo = new_texture("albedo", GL_RGBA8, 1, WIDTH, HEIGHT);
    scene.normal = new_texture("normal", GL_RGBA16F, 1, WIDTH, HEIGHT);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, scene.albedo, 0);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, scene.normal, 0);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT,
                         new_texture("depth", GL_DEPTH24_STENCIL8, 1, WIDTH, HEIGHT), 0);
    glDrawBuffers(2, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});

    scene.samples = new_framebuffer();
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                              new_samples("samples", GL_RGBA8));
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER,
                              new_samples("sample depth", GL_DEPTH_COMPONENT32F));

    scene.lit_target = new_framebuffer();
    scene.lit = new_texture("lit", GL_RGBA8, 3, WIDTH, HEIGHT);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, scene.lit, 0);
    scene.toned = new_texture("toned", GL_RGBA8, 1, WIDTH, HEIGHT);
    scene.history = new_texture("history", GL_RGBA8, 1, WIDTH, HEIGHT);
    scene.image = new_texture("image", GL_RGBA8, 1, 16, 16);
    scene.pixels = new_buffer("pixels", GL_PIXEL_PACK_BUFFER, NULL, 32 * 32 * 4);
}

static void make_programs(void)
{
    scene.layered = PROGRAM(VERTEX, {GL_GEOMETRY_SHADER, layers}, {GL_FRAGMENT_SHADER, nothing});
    scene.surface = PROGRAM(VERTEX, {GL_FRAGMENT_SHADER, surface});
    scene.holed = PROGRAM(VERTEX, {GL_FRAGMENT_SHADER, holed});
    scene.clipped = PROGRAM({GL_VERTEX_SHADER, clipped_vertex}, {GL_FRAGMENT_SHADER, surface});
    scene.tessellated = PROGRAM(VERTEX, {GL_TESS_CONTROL_SHADER, control},
                                {GL_TESS_EVALUATION_SHADER, subdivide}, {GL_FRAGMENT_SHADER, surface});
    scene.lighting = PROGRAM(VERTEX, {GL_FRAGMENT_SHADER, lighting});
    scene.histogram = PROGRAM({GL_COMPUTE_SHADER, histogram});
}

static void place(GLuint program, float x, float y, float z, float size)
{
    glUseProgram(program);
    glUniform4f(0, x, y, z, size);
}

static void square(GLuint program, float x, float y, float z, float size)
{
    place(program, x, y, z, size);
    glDrawElements(GL_TRIANGLES, 6, GL_UNSIGNED_SHORT, NULL);
}

static void begin(const char *name, GLuint framebuffer, int width, int height)
{
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, name);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, width, height);
}

static void draw_shadows(void)
{
    begin("shadows", scene.shadow_target, SHADOW, SHADOW);
    glEnable(GL_DEPTH_TEST);
    glClear(GL_DEPTH_BUFFER_BIT);
    square(scene.layered, -0.7f, -0.7f, 0, 1.3f);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(-1, -4);
    square(scene.layered, -0.7f, -0.7f, 0, 1.3f);
    glDisable(GL_POLYGON_OFFSET_FILL);
    glPopDebugGroup();
}

static void draw_topologies(void)
{
    place(scene.surface, -0.93f, -0.91f, 0.2f, 0.57f);
    glDrawElementsInstanced(GL_TRIANGLES, 6, GL_UNSIGNED_SHORT, NULL, 3);
    glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    place(scene.surface, -0.87f, -0.43f, 0.1f, 0.61f);
    glDrawElements(GL_TRIANGLE_STRIP, 9, GL_UNSIGNED_SHORT, (void *)12);
    glDisable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    place(scene.surface, -1.71f, 0.03f, 0.3f, 0.77f);
    glDrawElementsBaseVertex(GL_TRIANGLE_FAN, 4, GL_UNSIGNED_SHORT, (void *)30, 4);
    place(scene.surface, -0.71f, 0.13f, -0.5f, 0.59f);
    glDrawArrays(GL_LINE_STRIP, 0, 8);
    glEnable(GL_PROGRAM_POINT_SIZE);
    place(scene.surface, -0.61f, 0.23f, -0.6f, 0.53f);
    glDrawArrays(GL_POINTS, 2, 6);
    place(scene.surface, -0.99f, 0.31f, 0.4f, 0.43f);
    glMultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_SHORT, NULL, 2, 0);
    place(scene.tessellated, 0.07f, -0.97f, 0, 0.89f);
    glDrawArrays(GL_PATCHES, 0, 3);
    glEnable(GL_CLIP_DISTANCE0);
    glUseProgram(scene.clipped);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glDisable(GL_CLIP_DISTANCE0);
}

static void draw_gbuffer(void)
{
    begin("gbuffer", scene.gbuffer, WIDTH, HEIGHT);
    glBindTexture(GL_TEXTURE_2D, scene.image);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    glEnable(GL_CULL_FACE);
    draw_topologies();
    glEnable(GL_SCISSOR_TEST);
    glScissor(16, 8, 48, 40);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_ALWAYS, 1, 255);
    glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
    square(scene.surface, -1, -1, 0.5f, 2);
    glDisable(GL_SCISSOR_TEST);
    glStencilFunc(GL_NOTEQUAL, 1, 255);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    glColorMaski(1, 0, 0, 0, 0);
    square(scene.surface, -1, -1, 0.6f, 2);
    glColorMaski(1, 1, 1, 1, 1);
    glDisable(GL_BLEND);
    glDisable(GL_STENCIL_TEST);
    glPopDebugGroup();
}

static void draw_lighting(void)
{
    begin("lighting", scene.samples, WIDTH, HEIGHT);
    glClearBufferfv(GL_COLOR, 0, (float[]){0, 0, 0.5f, 1});
    glClearBufferfv(GL_DEPTH, 0, (float[]){0.75f});
    glBindTextureUnit(1, scene.albedo);
    glBindTextureUnit(2, scene.shadow);
    square(scene.lighting, -0.83f, -0.77f, 0.45f, 1.61f);
    square(scene.holed, -0.5f, -0.5f, 0, 1);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, scene.lit_target);
    glBlitFramebuffer(0, 0, WIDTH, HEIGHT, 0, 0, WIDTH, HEIGHT, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glInvalidateFramebuffer(GL_READ_FRAMEBUFFER, 1, (GLenum[]){GL_DEPTH_ATTACHMENT});
    glPopDebugGroup();
}

static void move_data(void)
{
    glBindTexture(GL_TEXTURE_2D, scene.lit);
    glGenerateMipmap(GL_TEXTURE_2D);
    glUseProgram(scene.histogram);
    glBindImageTexture(0, scene.normal, 0, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA16F);
    glBindImageTexture(1, scene.toned, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, scene.bins);
    glDispatchCompute(WIDTH / 8, HEIGHT / 8, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    glCopyImageSubData(scene.toned, GL_TEXTURE_2D, 0, 8, 8, 0, scene.history, GL_TEXTURE_2D, 0, 0, 0, 0, 64,
                       32, 1);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, scene.lit_target);
    glReadPixels(0, 0, 32, 32, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
}

static void draw_frame(void)
{
    GLuint texels[16 * 16];
    for (GLuint i = 0; i < 16 * 16; i++)
        texels[i] = 0xff000000 | i * 0x010305;
    glBindTexture(GL_TEXTURE_2D, scene.image);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 16, 16, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    draw_shadows();
    draw_gbuffer();
    draw_lighting();
    move_data();
    begin("compose", 0, WIDTH, HEIGHT);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glBindTexture(GL_TEXTURE_2D, scene.lit);
    square(scene.surface, -1, -1, 0, 2);
    glPopDebugGroup();
}

int main(int argc, char **argv)
{
    glfwInit();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    GLFWwindow *window = glfwCreateWindow(WIDTH, HEIGHT, "scene", NULL, NULL);
    glfwMakeContextCurrent(window);
    make_geometry();
    make_targets();
    make_programs();
    for (int frame = argc > 1 ? atoi(argv[1]) : FRAMES; frame > 0 && !glGetError(); frame--) {
        draw_frame();
        glfwSwapBuffers(window);
    }
    glfwTerminate();
    return 0;
}
