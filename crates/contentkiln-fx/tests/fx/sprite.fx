// A sprite effect of the usual size and style: a wave, a tint and an outline.
#if OPENGL
    #define SV_POSITION POSITION
    #define PS_SHADERMODEL ps_3_0
#else
    #define PS_SHADERMODEL ps_4_0_level_9_1
#endif

Texture2D SpriteTexture;
sampler2D SpriteSampler = sampler_state
{
    Texture = <SpriteTexture>;
};

float Time;
float Saturation;
float2 TexelSize;
float4 OutlineColor;

struct Pixel
{
    float4 Position : SV_POSITION;
    float4 Color : COLOR0;
    float2 Coordinates : TEXCOORD0;
};

static const float2 Neighbours[4] = { float2(1, 0), float2(-1, 0), float2(0, 1), float2(0, -1) };

float3 Desaturate(float3 color, float amount)
{
    float grey = dot(color, float3(0.3, 0.59, 0.11));
    return lerp(grey.xxx, color, amount);
}

float4 Main(Pixel input) : COLOR
{
    float2 at = input.Coordinates;
    at.x += sin(at.y * 20 + Time) * TexelSize.x;
    float4 color = tex2D(SpriteSampler, at);

    float around = 0;
    for (int i = 0; i < 4; i++)
        around += tex2D(SpriteSampler, at + Neighbours[i] * TexelSize).a;
    if (color.a < 0.1 && around > 0)
        return OutlineColor;

    color.rgb = Desaturate(color.rgb, Saturation);
    return color * input.Color;
}

technique Outlined
{
    pass
    {
        PixelShader = compile PS_SHADERMODEL Main();
    }
}
