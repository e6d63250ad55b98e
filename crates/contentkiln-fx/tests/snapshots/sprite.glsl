#ifdef GL_ES
precision mediump float;
precision mediump int;
#endif

uniform vec4 ps_uniforms_vec4[4];
uniform sampler2D ps_s0;
varying vec4 vFrontColor;
varying vec4 vTexCoord0;
#define ps_oC0 gl_FragColor

void main()
{
	float t3 = vTexCoord0.y * 20.0;
	float t4 = t3 + ps_uniforms_vec4[0].x;
	float t5 = t4 * 0.159155;
	float t6 = t5 + 0.5;
	float t7 = fract(t6);
	float t8 = t7 * 6.283185;
	float t9 = t8 + (-3.141593);
	float t10 = sin(t9);
	float t11 = t10 * ps_uniforms_vec4[2].x;
	float t12 = vTexCoord0.x + t11;
	vec4 t13 = texture2D(ps_s0, vec2(t12, vTexCoord0.y));
	float t14 = t12 + ps_uniforms_vec4[2].x;
	vec4 t15 = texture2D(ps_s0, vec2(t14, vTexCoord0.y));
	float t16 = (-1.0) * ps_uniforms_vec4[2].x;
	float t17 = t12 + t16;
	vec4 t18 = texture2D(ps_s0, vec2(t17, vTexCoord0.y));
	float t19 = t15.w + t18.w;
	float t20 = vTexCoord0.y + ps_uniforms_vec4[2].y;
	vec4 t21 = texture2D(ps_s0, vec2(t12, t20));
	float t22 = t19 + t21.w;
	float t23 = (-1.0) * ps_uniforms_vec4[2].y;
	float t24 = vTexCoord0.y + t23;
	vec4 t25 = texture2D(ps_s0, vec2(t12, t24));
	float t26 = t22 + t25.w;
	bool t27 = t13.w < 0.1;
	bool t28 = 0.0 < t26;
	bool t29 = t27 && t28;
	vec4 t30 = t29 ? ps_uniforms_vec4[3] : vec4(0.0);
	vec4 t36;
	if (t29) {
		t36 = t30;
	}
	else {
		float t31 = dot(t13.xyz, vec3(0.3, 0.59, 0.11));
		vec3 t32 = t13.xyz - t31;
		vec3 t33 = ps_uniforms_vec4[1].xxx * t32;
		vec3 t34 = t33 + t31;
		vec4 t35 = vec4(t34, t13.w) * vFrontColor;
		t36 = t35;
	}
	ps_oC0 = t36;
}
