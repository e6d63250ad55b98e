#ifdef GL_ES
precision mediump float;
precision mediump int;
#endif

uniform vec4 ps_uniforms_vec4[2];
varying vec4 vTexCoord0;
#define ps_oC0 gl_FragColor

void main()
{
	float t1 = vTexCoord0.x * 8.0;
	float t2 = sign(t1) * floor(abs(t1));
	float t3 = sign(t2) * 0.5;
	float t4 = t2 + t3;
	float t5 = t4 / 2.0;
	float t6 = sign(t5) * floor(abs(t5));
	vec3 t8 = vec3(0.0);
	for (int i1 = 0; i1 < 32767; i1++) {
		bool t9 = t8.z < ps_uniforms_vec4[0].x;
		float t20;
		vec3 t21;
		if (t9) {
			float t10 = t8.x * t8.x;
			float t11 = t8.y * t8.y;
			float t12 = t10 - t11;
			float t13 = 2.0 * t8.x;
			float t14 = t13 * t8.y;
			vec2 t15 = vec2(t12, t14) + vTexCoord0.xy;
			float t16 = dot(t15, t15);
			bool t17 = 4.0 < t16;
			float t19;
			if (t17) {
				t19 = t8.z;
			}
			else {
				float t18 = t8.z + 1.0;
				t19 = t18;
			}
			t20 = float(t17);
			t21 = vec3(t15, t19);
		}
		else {
			t20 = 1.0;
			t21 = t8;
		}
		bool done1 = bool(t20);
		vec3 next8 = t21;
		t8 = next8;
		if (done1) break;
	}
	float t22 = sign(t6) * 0.5;
	float t23 = t6 + t22;
	float t24 = t23 / 3.0;
	float t25 = sign(t24) * floor(abs(t24));
	float t26 = t25 * 3.0;
	float t27 = t6 - t26;
	float t28 = t8.z + t27;
	float t29 = t28 / 16.0;
	float t30 = 1.0 - t29;
	float t31 = bool(ps_uniforms_vec4[1].x) ? t30 : t29;
	ps_oC0 = vec4(t31);
}
