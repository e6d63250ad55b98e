// Integers, a loop of unknown length, and leaving it early.
int Steps;
bool Inverts;

float4 Main(float2 at : TEXCOORD0) : COLOR
{
    int cell = (int)(at.x * 8) / 2;
    float2 z = 0;
    for (int i = 0; i < Steps; i++)
    {
        z = float2(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + at;
        if (dot(z, z) > 4)
            break;
    }
    float shade = (i + cell % 3) / 16.0;
    return Inverts ? 1 - shade : shade;
}

technique Fractal { pass { PixelShader = compile ps_3_0 Main(); } }
