#nullable enable

namespace ContentKiln.Live
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using System.Reflection;
    using Microsoft.Xna.Framework;
    using Microsoft.Xna.Framework.Audio;
    using Microsoft.Xna.Framework.Content;
    using Microsoft.Xna.Framework.Graphics;

    /// <summary>What needs a private member, so that a framework without one loses only that.</summary>
    internal enum Need
    {
        Always,
        Textures,
        Effects,
        Sounds,
    }

    /// <summary>Every private member that is used by its name. One that is null is not used with this framework.</summary>
    internal static class Internals
    {
        private const BindingFlags Any = Fields.Declared | BindingFlags.Static;

        private static readonly Assembly Framework = typeof(Game).Assembly;
        private static readonly List<(Need Need, string Name)> Missing = new List<(Need, string)>();
        private static readonly bool IsOpenGL = Framework.GetType("MonoGame.OpenGL.GL") != null;

        public static readonly bool IsFna = Framework.GetName().Name == "FNA";

        public static readonly FieldInfo Managers = Field(Need.Always, typeof(ContentManager), "ContentManagers");
        public static readonly FieldInfo ManagersLock = Field(Need.Always, typeof(ContentManager), "ContentManagerLock");
        public static readonly FieldInfo ManagerCache = Field(Need.Always, typeof(ContentManager), "loadedAssets");
        public static readonly FieldInfo ManagerResources = Field(Need.Always, typeof(ContentManager), "disposableAssets");

        public static readonly FieldInfo BoundTextures = Field(Need.Textures, typeof(TextureCollection), "_textures", fna: "textures");

        public static readonly FieldInfo DeviceResources = Field(Need.Effects, typeof(GraphicsDevice), "_resources", fna: "resources");
        public static readonly FieldInfo DeviceResourcesLock = Field(Need.Effects, typeof(GraphicsDevice), "_resourcesLock", fna: "resourcesLock");
        public static readonly FieldInfo EffectParameters = Field(Need.Effects, typeof(Effect), "<Parameters>k__BackingField");
        public static readonly FieldInfo ParameterValue = Field(Need.Effects, typeof(EffectParameter), "<Data>k__BackingField", fna: "texture");
        public static readonly ConstructorInfo NewParameters = Constructor(
            Need.Effects, typeof(EffectParameterCollection), IsFna ? typeof(List<EffectParameter>) : typeof(EffectParameter[]));

        public static readonly FieldInfo? EffectShaders = IsFna ? null : Field(Need.Effects, typeof(Effect), "_shaders");
        public static readonly FieldInfo? OriginalEffects = IsFna ? null : Field(Need.Effects, typeof(GraphicsDevice), "EffectCache");
        public static readonly FieldInfo? Programs = IsOpenGL ? Field(Need.Effects, typeof(GraphicsDevice), "_programCache") : null;
        public static readonly MethodInfo? ClearPrograms = IsOpenGL ? Method(Need.Effects, "Graphics.ShaderProgramCache", "Clear") : null;
        public static readonly MethodInfo? CompileShader = IsOpenGL ? Method(Need.Effects, "Graphics.Shader", "GetShaderHandle") : null;

        public static readonly FieldInfo? Samplers = IsFna ? Field(Need.Effects, typeof(Effect), "samplerMap") : null;
        public static readonly FieldInfo? NativeValue = IsFna ? Field(Need.Effects, typeof(EffectParameter), "values") : null;
        public static readonly FieldInfo? NativeSize = IsFna ? Field(Need.Effects, typeof(EffectParameter), "valuesSizeBytes") : null;

        public static readonly FieldInfo? Playing = IsFna ? null : Field(Need.Sounds, "Audio.SoundEffectInstancePool", "_playingInstances");
        public static readonly FieldInfo? InstanceSound = IsFna ? null : Field(Need.Sounds, typeof(SoundEffectInstance), "_effect");
        public static readonly FieldInfo? SoundInstances = IsFna ? Field(Need.Sounds, typeof(SoundEffect), "Instances") : null;
        public static readonly FieldInfo? SoundChannels = IsFna ? Field(Need.Sounds, typeof(SoundEffect), "channels") : null;

        public static bool Meets(Need need) => !Missing.Exists(member => member.Need == need);

        /// <summary>Throws if the framework lacks a member. Call it before anything is changed, and before such a member is used.</summary>
        public static void Require(Need need)
        {
            if (!Meets(need))
            {
                IEnumerable<string> names = Missing.Where(member => member.Need == need).Select(member => member.Name);
                AssemblyName framework = Framework.GetName();
                throw new NotSupportedException(
                    $"{framework.Name} {framework.Version} has no {string.Join(" or ", names)}; a later ContentKiln.MonoGame may know this version");
            }
        }

        public static T Get<T>(this FieldInfo? field, object? owner) => (T)field!.GetValue(owner)!;

        private static FieldInfo Field(Need need, Type type, string name, string fna) => Field(need, type, IsFna ? fna : name);

        private static FieldInfo Field(Need need, Type type, string name) => Note(need, $"{type.Name}.{name}", type.GetField(name, Any));

        private static FieldInfo Field(Need need, string type, string name) => Note(need, $"{type}.{name}", Find(type)?.GetField(name, Any));

        private static MethodInfo Method(Need need, string type, string name) =>
            Note(need, $"{type}.{name}()", Find(type)?.GetMethod(name, Any, null, Type.EmptyTypes, null));

        private static ConstructorInfo Constructor(Need need, Type type, Type parameter) =>
            Note(need, $"{type.Name}({parameter.Name})", type.GetConstructor(Fields.Declared, null, new[] { parameter }, null));

        private static Type? Find(string type) => Framework.GetType($"Microsoft.Xna.Framework.{type}");

        private static T Note<T>(Need need, string name, T? member) where T : MemberInfo
        {
            if (member == null)
            {
                Missing.Add((need, name));
            }
            return member!;
        }
    }
}
