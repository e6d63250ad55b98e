float4 Tint = float4(0, 0, 0, 1);
float Blue = 0.2;
float Weights[2];
Texture2D Mask;
sampler Sprite : register(s0);
sampler MaskSampler : register(s1) = sampler_state { Texture = <Mask>; };

float4 Shade(float4 position : SV_POSITION, float4 colour : COLOR0, float2 uv : TEXCOORD0) : COLOR0
{
    float red = 10 / 255.0;
    float green = Tint.g * Weights[1];
    return float4(red, green, Blue, tex2D(Sprite, uv).a * tex2D(MaskSampler, uv).a);
}

technique Main { pass { PixelShader = compile ps_2_0 Shade(); } }
technique { pass { PixelShader = compile ps_2_0 Shade(); } }
technique { pass { PixelShader = compile ps_2_0 Shade(); } }
