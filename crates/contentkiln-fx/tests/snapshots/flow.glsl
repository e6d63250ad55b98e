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
	float t2 = abs(t1);
	float t3 = sign(t1);
	float t4 = floor(t2);
	float t5 = t3 * t4;
	float t6 = sign(t5);
	float t7 = t6 * 0.5;
	float t8 = t5 + t7;
	float t9 = t8 / 2.0;
	float t10 = abs(t9);
	float t11 = sign(t9);
	float t12 = floor(t10);
	float t13 = t11 * t12;
	vec3 t15 = vec3(0.0);
	for (int i1 = 0; i1 < 32767; i1++) {
		bool t16 = t15.z < ps_uniforms_vec4[0].x;
		float t27;
		vec3 t28;
		if (t16) {
			float t17 = t15.x * t15.x;
			float t18 = t15.y * t15.y;
			float t19 = t17 - t18;
			float t20 = 2.0 * t15.x;
			float t21 = t20 * t15.y;
			vec2 t22 = vec2(t19, t21) + vTexCoord0.xy;
			float t23 = dot(t22, t22);
			bool t24 = 4.0 < t23;
			float t26;
			if (t24) {
				t26 = t15.z;
			}
			else {
				float t25 = t15.z + 1.0;
				t26 = t25;
			}
			t27 = float(t24);
			t28 = vec3(t22, t26);
		}
		else {
			t27 = 1.0;
			t28 = t15;
		}
		bool done1 = bool(t27);
		vec3 next15 = t28;
		t15 = next15;
		if (done1) break;
	}
	float t29 = sign(t13);
	float t30 = t29 * 0.5;
	float t31 = t13 + t30;
	float t32 = t31 / 3.0;
	float t33 = abs(t32);
	float t34 = sign(t32);
	float t35 = floor(t33);
	float t36 = t34 * t35;
	float t37 = t36 * 3.0;
	float t38 = t13 - t37;
	float t39 = t15.z + t38;
	float t40 = t39 / 16.0;
	float t41 = 1.0 - t40;
	float t42 = bool(ps_uniforms_vec4[1].x) ? t41 : t40;
	ps_oC0 = vec4(t42);
}
