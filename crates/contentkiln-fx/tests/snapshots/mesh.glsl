#ifdef GL_ES
precision mediump float;
precision mediump int;
#endif

uniform vec4 ps_uniforms_vec4[2];
uniform sampler2D ps_s0;
uniform samplerCube ps_s1;
varying vec4 vTexCoord0;
varying vec4 vTexCoord1;
varying vec4 vTexCoord2;
#define ps_oC0 gl_FragColor

void main()
{
	vec4 t4 = texture2D(ps_s0, vTexCoord0.xy);
	float t5 = t4.w - 0.1;
	bool t6 = t5 < 0.0;
	float t7 = dot(vTexCoord1.xyz, vTexCoord1.xyz);
	float t8 = inversesqrt(t7);
	vec3 t9 = vTexCoord1.xyz * t8;
	float t10 = dot(vTexCoord2.xyz, vTexCoord2.xyz);
	float t11 = inversesqrt(t10);
	vec3 t12 = vTexCoord2.xyz * t11;
	vec3 t13 = t12 - ps_uniforms_vec4[0].xyz;
	float t14 = dot(t13, t13);
	float t15 = inversesqrt(t14);
	vec3 t16 = t13 * t15;
	float t17 = dot(t9, t16);
	float t18 = clamp(t17, 0.0, 1.0);
	float t19 = abs(t18);
	float t20 = pow(t19, ps_uniforms_vec4[1].x);
	vec3 t21 = -ps_uniforms_vec4[0].xyz;
	float t22 = dot(t9, t21);
	float t23 = max(t22, 0.2);
	vec3 t24 = t4.xyz * t23;
	vec3 t25 = -t12;
	float t26 = dot(t25, t9);
	float t27 = t26 * (-2.0);
	vec3 t28 = t9 * t27;
	vec3 t29 = t28 + t25;
	vec4 t30 = textureCube(ps_s1, t29);
	vec3 t31 = vec3(t20) * t30.xyz;
	vec3 t32 = t24 + t31;
	if (t6) discard;
	ps_oC0 = vec4(t32, t4.w);
}

#ifdef GL_ES
precision highp float;
precision mediump int;
#endif

uniform vec4 vs_uniforms_vec4[17];
uniform vec4 posFixup;
attribute vec4 vs_v0;
attribute vec4 vs_v1;
attribute vec4 vs_v2;
attribute vec4 vs_v3;
attribute vec4 vs_v4;
varying vec4 vTexCoord0;
varying vec4 vTexCoord1;
varying vec4 vTexCoord2;

void main()
{
	vec4 t5 = vs_uniforms_vec4[0 + 3 * int(vs_v3.x)].xyzw;
	vec4 t6 = vs_uniforms_vec4[1 + 3 * int(vs_v3.x)].xyzw;
	vec4 t7 = vs_uniforms_vec4[2 + 3 * int(vs_v3.x)].xyzw;
	vec4 t8 = vec4(t5.x, t6.x, t7.x, t5.y) * vs_v4.x;
	vec4 t9 = vec4(t6.y, t7.y, t5.z, t6.z) * vs_v4.x;
	vec4 t10 = vec4(t7.z, t5.w, t6.w, t7.w) * vs_v4.x;
	vec4 t11 = vs_uniforms_vec4[0 + 3 * int(vs_v3.y)].xyzw;
	vec4 t12 = vs_uniforms_vec4[1 + 3 * int(vs_v3.y)].xyzw;
	vec4 t13 = vs_uniforms_vec4[2 + 3 * int(vs_v3.y)].xyzw;
	vec4 t14 = vec4(t11.x, t12.x, t13.x, t11.y) * vs_v4.y;
	vec4 t15 = vec4(t12.y, t13.y, t11.z, t12.z) * vs_v4.y;
	vec4 t16 = vec4(t13.z, t11.w, t12.w, t13.w) * vs_v4.y;
	vec4 t17 = t8 + t14;
	vec4 t18 = t9 + t15;
	vec4 t19 = t10 + t16;
	float t20 = dot(vs_v0, vec4(t17.xw, t18.z, t19.y));
	float t21 = dot(vs_v0, vec4(t17.y, t18.xw, t19.z));
	float t22 = dot(vs_v0, vec4(t17.z, t18.y, t19.xw));
	float t23 = dot(vec4(t20, t21, t22, 1.0), vs_uniforms_vec4[12]);
	float t24 = dot(vec4(t20, t21, t22, 1.0), vs_uniforms_vec4[13]);
	float t25 = dot(vec4(t20, t21, t22, 1.0), vs_uniforms_vec4[14]);
	float t26 = dot(vec4(t20, t21, t22, 1.0), vs_uniforms_vec4[15]);
	float t27 = dot(vs_v1.xyz, vec3(t17.xw, t18.z));
	float t28 = dot(vs_v1.xyz, vec3(t17.y, t18.xw));
	float t29 = dot(vs_v1.xyz, vec3(t17.z, t18.y, t19.x));
	vec3 t30 = vs_uniforms_vec4[16].xyz - vec3(t20, t21, t22);
	gl_Position = vec4(t23, t24, t25, t26);
	vTexCoord0 = vec4(vs_v2.xy, 0.0, 1.0);
	vTexCoord1 = vec4(t27, t28, t29, 1.0);
	vTexCoord2 = vec4(t30, 1.0);
	gl_Position.y *= posFixup.y;
	gl_Position.xy += posFixup.zw * gl_Position.ww;
	gl_Position.z = gl_Position.z * 2.0 - gl_Position.w;
}
