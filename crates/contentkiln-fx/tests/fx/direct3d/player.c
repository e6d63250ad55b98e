/* Draws what the tests send, with Direct3D 11 or with Direct3D 9's effect runtime. It is built with MinGW and run
 * under Wine. Requests and answers are 32-bit words, and `player.rs` writes them in the order in which this reads them.
 * A failure is answered with the call that failed, and ends the program. */

#define COBJMACROS
#include <d3d11.h>
#include <d3dx9.h>
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DIRECT3D_9 = 9, FLAT = 0, CUBE = 1, VOLUME = 2, DEPTHS = 4, TEXEL = 16, MOST = 64, TARGETS = 2 };

static void answer(UINT is_failure, const void *data, UINT size) {
    UINT header[2] = {is_failure, size};
    fwrite(header, sizeof header, 1, stdout);
    fwrite(data, size, 1, stdout);
    fflush(stdout);
}

#define TRY(call) \
    do { \
        if (FAILED(call)) { \
            answer(1, #call, sizeof #call - 1); \
            exit(1); \
        } \
    } while (0)

/* What the current request has made. */
static IUnknown *objects[1024];
static void *blobs[1024];
static UINT object_count, blob_count;

#define KEEP(object) (objects[object_count++] = (IUnknown *)(object))

static UINT word(void) {
    UINT value;
    if (fread(&value, sizeof value, 1, stdin) != 1) exit(0);
    return value;
}

typedef struct {
    char *data; /* A zero follows it. */
    UINT size;
} Blob;

static Blob blob(void) {
    UINT size = word();
    char *data = blobs[blob_count++] = calloc(size + 1, 1);
    if (fread(data, 1, size, stdin) != size) exit(0);
    return (Blob){data, size};
}

/* Its texels go layer by layer, and within a layer level by level. A volume has one level. */
typedef struct {
    UINT kind, size, levels, layers;
    char *texels;
} Image;

static Image image(void) {
    Image read;
    read.kind = word();
    read.size = word();
    read.levels = word();
    read.layers = word();
    read.texels = blob().data;
    return read;
}

static void answer_picture(const char *rows, UINT pitch, UINT size) {
    char *picture = malloc(size * size * TEXEL);
    for (UINT y = 0; y < size; y++) memcpy(picture + y * size * TEXEL, rows + (size - 1 - y) * pitch, size * TEXEL);
    answer(0, picture, size * size * TEXEL);
    free(picture);
}

/* Direct3D 11 */

static ID3D11Device *device;
static ID3D11DeviceContext *context;

static ID3D11Buffer *buffer(UINT use) {
    Blob contents = blob();
    D3D11_BUFFER_DESC description = {.ByteWidth = contents.size, .BindFlags = use};
    ID3D11Buffer *made;
    TRY(ID3D11Device_CreateBuffer(device, &description, &(D3D11_SUBRESOURCE_DATA){.pSysMem = contents.data}, &made));
    KEEP(made);
    return made;
}

static ID3D11ShaderResourceView *texture_11(Image from) {
    D3D11_SUBRESOURCE_DATA parts[MOST];
    for (UINT part = 0; part < from.layers * from.levels; part++) {
        UINT size = from.size >> part % from.levels;
        parts[part] = (D3D11_SUBRESOURCE_DATA){from.texels, size * TEXEL, size * size * TEXEL};
        from.texels += size * size * TEXEL;
    }
    ID3D11Resource *made;
    DXGI_FORMAT format = DXGI_FORMAT_R32G32B32A32_FLOAT;
    UINT use = D3D11_BIND_SHADER_RESOURCE, cube = from.kind == CUBE ? D3D11_RESOURCE_MISC_TEXTURECUBE : 0;
    D3D11_SHADER_RESOURCE_VIEW_DESC as_depths = {DXGI_FORMAT_R32_FLOAT, D3D11_SRV_DIMENSION_TEXTURE2D,
                                                 .Texture2D = {0, 1}};
    if (from.kind == DEPTHS) {
        /* Wine can compare only these. Each is the first channel of a texel. */
        float *channels = (float *)parts[0].pSysMem;
        for (UINT at = 0; at < from.size * from.size; at++) channels[at] = channels[4 * at];
        parts[0].SysMemPitch /= 4;
        format = DXGI_FORMAT_R32_TYPELESS;
        use |= D3D11_BIND_DEPTH_STENCIL;
    }
    if (from.kind == VOLUME) {
        D3D11_TEXTURE3D_DESC description = {from.size, from.size, from.layers, 1, format, 0, use, 0, 0};
        TRY(ID3D11Device_CreateTexture3D(device, &description, parts, (ID3D11Texture3D **)&made));
    } else {
        D3D11_TEXTURE2D_DESC description = {from.size, from.size, from.levels, from.layers, format,
                                            {1, 0},    0,         use,         0,           cube};
        TRY(ID3D11Device_CreateTexture2D(device, &description, parts, (ID3D11Texture2D **)&made));
    }
    ID3D11ShaderResourceView *view;
    TRY(ID3D11Device_CreateShaderResourceView(device, made, from.kind == DEPTHS ? &as_depths : NULL, &view));
    KEEP(made);
    KEEP(view);
    return view;
}

static void bind_stage(int is_vertex) {
    const ID3D11DeviceContextVtbl *calls = context->lpVtbl;
    for (UINT slot = 0, count = word(); slot < count; slot++) {
        ID3D11Buffer *constants = buffer(D3D11_BIND_CONSTANT_BUFFER);
        (is_vertex ? calls->VSSetConstantBuffers : calls->PSSetConstantBuffers)(context, slot, 1, &constants);
    }
    for (UINT count = word(); count > 0; count--) {
        UINT slot = word();
        ID3D11ShaderResourceView *view = texture_11(image());
        (is_vertex ? calls->VSSetShaderResources : calls->PSSetShaderResources)(context, slot, 1, &view);
    }
    for (UINT slot = 0, count = word(); slot < count; slot++) {
        D3D11_TEXTURE_ADDRESS_MODE wrap = D3D11_TEXTURE_ADDRESS_WRAP;
        D3D11_SAMPLER_DESC description = {word(), wrap, wrap, wrap, 0, 1, D3D11_COMPARISON_LESS, {0}, 0, 99};
        ID3D11SamplerState *sampler;
        TRY(ID3D11Device_CreateSamplerState(device, &description, &sampler));
        KEEP(sampler);
        (is_vertex ? calls->VSSetSamplers : calls->PSSetSamplers)(context, slot, 1, &sampler);
    }
}

static void bind_shaders_and_vertices(void) {
    Blob vertex_code = blob(), pixel_code = blob();
    ID3D11VertexShader *vertex_shader;
    ID3D11PixelShader *pixel_shader;
    TRY(ID3D11Device_CreateVertexShader(device, vertex_code.data, vertex_code.size, NULL, &vertex_shader));
    TRY(ID3D11Device_CreatePixelShader(device, pixel_code.data, pixel_code.size, NULL, &pixel_shader));
    KEEP(vertex_shader);
    KEEP(pixel_shader);
    ID3D11DeviceContext_VSSetShader(context, vertex_shader, NULL, 0);
    ID3D11DeviceContext_PSSetShader(context, pixel_shader, NULL, 0);

    D3D11_INPUT_ELEMENT_DESC elements[MOST];
    UINT count = word(), stride = count * TEXEL, offset = 0;
    for (UINT at = 0; at < count; at++) {
        elements[at] = (D3D11_INPUT_ELEMENT_DESC){.SemanticName = blob().data, .AlignedByteOffset = at * TEXEL};
        elements[at].SemanticIndex = word();
        elements[at].Format = word();
    }
    ID3D11InputLayout *layout;
    TRY(ID3D11Device_CreateInputLayout(device, elements, count, vertex_code.data, vertex_code.size, &layout));
    KEEP(layout);
    ID3D11Buffer *vertices = buffer(D3D11_BIND_VERTEX_BUFFER);
    ID3D11DeviceContext_IASetInputLayout(context, layout);
    ID3D11DeviceContext_IASetVertexBuffers(context, 0, 1, &vertices, &stride, &offset);
    ID3D11DeviceContext_IASetPrimitiveTopology(context, D3D11_PRIMITIVE_TOPOLOGY_TRIANGLESTRIP);
}

static void draw_11(UINT size, UINT shown) {
    if (!device)
        TRY(D3D11CreateDevice(NULL, D3D_DRIVER_TYPE_HARDWARE, NULL, 0, NULL, 0, D3D11_SDK_VERSION, &device, NULL,
                              &context));
    ID3D11DeviceContext_ClearState(context);
    bind_shaders_and_vertices();
    bind_stage(1);
    bind_stage(0);

    D3D11_TEXTURE2D_DESC description = {
        size, size, 1, 1, DXGI_FORMAT_R32G32B32A32_FLOAT, {1, 0}, 0, D3D11_BIND_RENDER_TARGET, 0, 0};
    ID3D11Resource *targets[TARGETS], *copy;
    ID3D11RenderTargetView *views[TARGETS];
    for (UINT at = 0; at < TARGETS; at++) {
        TRY(ID3D11Device_CreateTexture2D(device, &description, NULL, (ID3D11Texture2D **)&targets[at]));
        TRY(ID3D11Device_CreateRenderTargetView(device, targets[at], NULL, &views[at]));
        KEEP(targets[at]);
        KEEP(views[at]);
        ID3D11DeviceContext_ClearRenderTargetView(context, views[at], (float[4]){0});
    }
    D3D11_RASTERIZER_DESC both_faces = {
        .FillMode = D3D11_FILL_SOLID, .CullMode = D3D11_CULL_NONE, .DepthClipEnable = TRUE};
    ID3D11RasterizerState *rasterizer;
    TRY(ID3D11Device_CreateRasterizerState(device, &both_faces, &rasterizer));
    KEEP(rasterizer);
    D3D11_VIEWPORT viewport = {0, 0, size, size, 0, 1};
    ID3D11DeviceContext_RSSetState(context, rasterizer);
    ID3D11DeviceContext_RSSetViewports(context, 1, &viewport);
    ID3D11DeviceContext_OMSetRenderTargets(context, TARGETS, views, NULL);
    ID3D11DeviceContext_Draw(context, 4, 0);

    description.Usage = D3D11_USAGE_STAGING;
    description.BindFlags = 0;
    description.CPUAccessFlags = D3D11_CPU_ACCESS_READ;
    D3D11_MAPPED_SUBRESOURCE mapped;
    TRY(ID3D11Device_CreateTexture2D(device, &description, NULL, (ID3D11Texture2D **)&copy));
    KEEP(copy);
    ID3D11DeviceContext_CopyResource(context, copy, targets[shown]);
    TRY(ID3D11DeviceContext_Map(context, copy, 0, D3D11_MAP_READ, 0, &mapped));
    answer_picture(mapped.pData, mapped.RowPitch, size);
    ID3D11DeviceContext_Unmap(context, copy, 0);
}

/* Direct3D 9 */

static IDirect3DDevice9 *device_9;
static IDirect3DVertexShader9 *sprite_shader;

/* What `SpriteBatch` provides for a pass that has no vertex shader. */
static const DWORD SPRITE_CODE[] = {
    0xFFFE0200,                         /* vs_2_0 */
    0x0200001F, 0x80000000, 0x900F0000, /* dcl_position v0 */
    0x0200001F, 0x8000000A, 0x900F0001, /* dcl_color v1 */
    0x0200001F, 0x80000005, 0x900F0002, /* dcl_texcoord v2 */
    0x02000001, 0xC00F0000, 0x90E40000, /* mov oPos, v0 */
    0x02000001, 0xD00F0000, 0x90E40001, /* mov oD0, v1 */
    0x02000001, 0xE00F0000, 0x90E40002, /* mov oT0, v2 */
    0x0000FFFF,
};

static void start_9(void) {
    HWND window = CreateWindowA("static", "", WS_OVERLAPPED, 0, 0, 64, 64, NULL, NULL, NULL, NULL);
    D3DPRESENT_PARAMETERS present = {
        .BackBufferWidth = 64, .BackBufferHeight = 64, .SwapEffect = D3DSWAPEFFECT_DISCARD, .Windowed = TRUE};
    DWORD flags = D3DCREATE_HARDWARE_VERTEXPROCESSING | D3DCREATE_FPU_PRESERVE;
    IDirect3D9 *direct3d = Direct3DCreate9(D3D_SDK_VERSION);
    TRY(IDirect3D9_CreateDevice(direct3d, 0, D3DDEVTYPE_HAL, window, flags, &present, &device_9));
    TRY(IDirect3DDevice9_CreateVertexShader(device_9, SPRITE_CODE, &sprite_shader));
}

/* Gives what follows the rows. */
static char *copy_rows(char *to, UINT pitch, char *from, UINT size) {
    for (UINT y = 0; y < size; y++) memcpy(to + y * pitch, from + y * size * TEXEL, size * TEXEL);
    return from + size * size * TEXEL;
}

static IDirect3DBaseTexture9 *texture_9(Image from) {
    D3DFORMAT format = D3DFMT_A32B32G32R32F;
    D3DLOCKED_RECT rows;
    D3DLOCKED_BOX box;
    void *made;
    if (from.kind == VOLUME) {
        TRY(IDirect3DDevice9_CreateVolumeTexture(device_9, from.size, from.size, from.layers, 1, 0, format,
                                                 D3DPOOL_MANAGED, (IDirect3DVolumeTexture9 **)&made, NULL));
        TRY(IDirect3DVolumeTexture9_LockBox((IDirect3DVolumeTexture9 *)made, 0, &box, NULL, 0));
        for (UINT slice = 0; slice < from.layers; slice++)
            from.texels = copy_rows((char *)box.pBits + slice * box.SlicePitch, box.RowPitch, from.texels, from.size);
        IDirect3DVolumeTexture9_UnlockBox((IDirect3DVolumeTexture9 *)made, 0);
    } else if (from.kind == CUBE) {
        TRY(IDirect3DDevice9_CreateCubeTexture(device_9, from.size, 1, 0, format, D3DPOOL_MANAGED,
                                               (IDirect3DCubeTexture9 **)&made, NULL));
        for (UINT face = 0; face < from.layers; face++) {
            TRY(IDirect3DCubeTexture9_LockRect((IDirect3DCubeTexture9 *)made, face, 0, &rows, NULL, 0));
            from.texels = copy_rows(rows.pBits, rows.Pitch, from.texels, from.size);
            IDirect3DCubeTexture9_UnlockRect((IDirect3DCubeTexture9 *)made, face, 0);
        }
    } else {
        TRY(IDirect3DDevice9_CreateTexture(device_9, from.size, from.size, from.levels, 0, format, D3DPOOL_MANAGED,
                                           (IDirect3DTexture9 **)&made, NULL));
        for (UINT level = 0; level < from.levels; level++) {
            TRY(IDirect3DTexture9_LockRect((IDirect3DTexture9 *)made, level, &rows, NULL, 0));
            from.texels = copy_rows(rows.pBits, rows.Pitch, from.texels, from.size >> level);
            IDirect3DTexture9_UnlockRect((IDirect3DTexture9 *)made, level);
        }
    }
    KEEP(made);
    return made;
}

/* Each comes both as numbers and as a texture of each kind, and the effect says which it is. */
static void set_parameter(ID3DXEffect *effect) {
    Blob name = blob(), numbers = blob();
    Image images[3];
    for (UINT kind = 0; kind < 3; kind++) images[kind] = image();
    D3DXHANDLE parameter = effect->lpVtbl->GetParameterByName(effect, NULL, name.data);
    D3DXPARAMETER_DESC description;
    if (!parameter) return;
    TRY(effect->lpVtbl->GetParameterDesc(effect, parameter, &description));
    if (description.Type >= D3DXPT_SAMPLER) return;
    if (description.Class == D3DXPC_OBJECT) {
        UINT kind = description.Type == D3DXPT_TEXTURECUBE ? CUBE
                    : description.Type == D3DXPT_TEXTURE3D ? VOLUME
                                                           : FLAT;
        TRY(effect->lpVtbl->SetTexture(effect, parameter, texture_9(images[kind])));
    } else if (description.Class != D3DXPC_MATRIX_ROWS) {
        TRY(effect->lpVtbl->SetFloatArray(effect, parameter, (float *)numbers.data, numbers.size / sizeof(float)));
    } else if (description.Elements) {
        TRY(effect->lpVtbl->SetMatrixArray(effect, parameter, (D3DXMATRIX *)numbers.data, description.Elements));
    } else {
        TRY(effect->lpVtbl->SetMatrix(effect, parameter, (D3DXMATRIX *)numbers.data));
    }
}

static void draw_pass_9(ID3DXEffect *effect, UINT pass, Blob vertices, UINT size, UINT shown) {
    IDirect3DSurface9 *targets[TARGETS];
    for (UINT at = 0; at < TARGETS; at++) {
        TRY(IDirect3DDevice9_CreateRenderTarget(device_9, size, size, D3DFMT_A32B32G32R32F, 0, 0, TRUE, &targets[at],
                                                NULL));
        TRY(IDirect3DDevice9_SetRenderTarget(device_9, at, targets[at]));
    }
    TRY(IDirect3DDevice9_Clear(device_9, 0, NULL, D3DCLEAR_TARGET, 0, 0, 0));
    IDirect3DDevice9_SetRenderState(device_9, D3DRS_CULLMODE, D3DCULL_NONE);
    for (UINT slot = 0; slot < 20; slot++)
        IDirect3DDevice9_SetSamplerState(device_9, slot < 16 ? slot : D3DVERTEXTEXTURESAMPLER0 + slot - 16,
                                         D3DSAMP_MIPFILTER, D3DTEXF_POINT);
    IDirect3DDevice9_SetVertexShader(device_9, sprite_shader);
    TRY(IDirect3DDevice9_BeginScene(device_9));
    TRY(effect->lpVtbl->BeginPass(effect, pass));
    TRY(IDirect3DDevice9_DrawPrimitiveUP(device_9, D3DPT_TRIANGLESTRIP, 2, vertices.data, vertices.size / 4));
    TRY(effect->lpVtbl->EndPass(effect));
    TRY(IDirect3DDevice9_EndScene(device_9));
    D3DLOCKED_RECT rows;
    TRY(IDirect3DSurface9_LockRect(targets[shown], &rows, NULL, D3DLOCK_READONLY));
    answer_picture(rows.pBits, rows.Pitch, size);
    IDirect3DSurface9_UnlockRect(targets[shown]);
    for (UINT at = 0; at < TARGETS; at++) IDirect3DSurface9_Release(targets[at]);
}

/* Answers with a picture for each pass of each technique, and then with an empty one. */
static void draw_9(UINT size, UINT shown) {
    if (!device_9) start_9();
    Blob code = blob();
    ID3DXEffect *effect;
    TRY(D3DXCreateEffect(device_9, code.data, code.size, NULL, NULL, 0, NULL, &effect, NULL));
    KEEP(effect);
    for (UINT count = word(); count > 0; count--) set_parameter(effect);

    D3DVERTEXELEMENT9 elements[MOST];
    UINT count = word();
    for (UINT at = 0; at < count; at++) {
        elements[at] = (D3DVERTEXELEMENT9){.Offset = at * TEXEL, .Type = D3DDECLTYPE_FLOAT4, .Usage = word()};
        elements[at].UsageIndex = word();
    }
    elements[count] = (D3DVERTEXELEMENT9)D3DDECL_END();
    IDirect3DVertexDeclaration9 *declaration;
    TRY(IDirect3DDevice9_CreateVertexDeclaration(device_9, elements, &declaration));
    TRY(IDirect3DDevice9_SetVertexDeclaration(device_9, declaration));
    KEEP(declaration);
    Blob vertices = blob();

    D3DXEFFECT_DESC description;
    TRY(effect->lpVtbl->GetDesc(effect, &description));
    for (UINT technique = 0, passes; technique < description.Techniques; technique++) {
        TRY(effect->lpVtbl->SetTechnique(effect, effect->lpVtbl->GetTechnique(effect, technique)));
        TRY(effect->lpVtbl->Begin(effect, &passes, 0));
        for (UINT pass = 0; pass < passes; pass++) draw_pass_9(effect, pass, vertices, size, shown);
        TRY(effect->lpVtbl->End(effect));
    }
    answer(0, "", 0);
}

int main(void) {
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    for (;;) {
        UINT api = word(), size = word(), shown = word();
        (api == DIRECT3D_9 ? draw_9 : draw_11)(size, shown);
        while (object_count > 0) {
            IUnknown *object = objects[--object_count];
            object->lpVtbl->Release(object);
        }
        while (blob_count > 0) free(blobs[--blob_count]);
    }
}
