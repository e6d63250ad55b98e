// A skinned, lit mesh: matrices, an indexed array, a cube map and `clip`.
float4x4 ViewProjection;
float4x3 Bones[4];
float3 Eye, LightDirection;
float Shininess = 16;
texture Skin, Sky;
sampler SkinSampler = sampler_state { Texture = <Skin>; AddressU = Clamp; };
samplerCUBE SkySampler = sampler_state { Texture = <Sky>; };

struct Pixel { float4 Position : POSITION; float2 At : TEXCOORD0; float3 Normal : TEXCOORD1; float3 View : TEXCOORD2; };

Pixel Place(float4 position : POSITION, float3 normal : NORMAL, float2 at : TEXCOORD0, int4 bones : BLENDINDICES,
            float4 weights : BLENDWEIGHT)
{
    float4x3 skin = Bones[bones.x] * weights.x + Bones[bones.y] * weights.y;
    float3 world = mul(position, skin);
    Pixel pixel = { mul(float4(world, 1), ViewProjection), at, mul(normal, (float3x3)skin), Eye - world };
    return pixel;
}

float4 Shade(Pixel pixel) : COLOR
{
    float4 color = tex2D(SkinSampler, pixel.At);
    clip(color.a - 0.1);
    float3 normal = normalize(pixel.Normal), view = normalize(pixel.View);
    float highlight = pow(saturate(dot(normal, normalize(view - LightDirection))), Shininess);
    color.rgb *= max(dot(normal, -LightDirection), 0.2);
    color.rgb += highlight * texCUBE(SkySampler, reflect(-view, normal)).rgb;
    return color;
}

technique Lit { pass { VertexShader = compile vs_2_0 Place(); PixelShader = compile ps_2_0 Shade(); ZEnable = true; } }
