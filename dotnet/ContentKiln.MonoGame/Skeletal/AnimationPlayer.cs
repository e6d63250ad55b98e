#pragma warning disable CS8618 // C# 7.3 has no way to say what may be null.

using System;
using Microsoft.Xna.Framework;
using Microsoft.Xna.Framework.Graphics;

namespace ContentKiln.Skeletal
{
    /// <summary>Plays the clips of an <see cref="AnimatedModel"/> and draws it. Each character has a player of its own.</summary>
    public sealed class AnimationPlayer
    {
        private BoneTransform[] _pose;
        private BoneTransform[] _fadedFrom;
        private Matrix[] _bones;
        private readonly Matrix[] _joints = new Matrix[SkinnedEffect.MaxBones];
        private float _fadeLength;
        private float _fadeLeft;

        /// <summary>Starts in the rest pose.</summary>
        public AnimationPlayer(AnimatedModel model)
        {
            Model = model;
            Speed = 1;
            Update(0);
        }

        /// <summary>What is played.</summary>
        public AnimatedModel Model { get; private set; }

        /// <summary>The clip that is playing, or null for the rest pose.</summary>
        public AnimationClip Clip { get; private set; }

        /// <summary>The seconds since the start of the clip. Set it to zero to start again.</summary>
        public float Time { get; set; }

        /// <summary>1 is as the clip was made, 0 pauses it, and a negative speed plays it backwards.</summary>
        public float Speed { get; set; }

        /// <summary>Whether the clip starts again at its end.</summary>
        public bool IsLooping { get; set; }

        /// <summary>Whether a clip that does not loop has come to its end.</summary>
        public bool IsFinished
        {
            get { return Clip != null && !IsLooping && (Speed < 0 ? Time <= 0 : Time >= Clip.Duration); }
        }

        /// <summary>Each bone, relative to its parent. Update sets them all, and what is changed after that is drawn.</summary>
        public BoneTransform[] Pose
        {
            get { return _pose; }
        }

        /// <summary>Changes to the model's clip of this name, unless that is the current one.</summary>
        public void Play(string name, float fadeSeconds = 0, bool loop = true)
        {
            Play(Model.GetClip(name), fadeSeconds, loop);
        }

        /// <summary>Changes to a clip, unless that is the current one. The bones take fadeSeconds to get there.</summary>
        public void Play(AnimationClip clip, float fadeSeconds = 0, bool loop = true)
        {
            if (clip != Clip)
            {
                Array.Copy(_pose, _fadedFrom, _pose.Length);
                _fadeLength = _fadeLeft = fadeSeconds;
                Clip = clip;
                Time = clip != null && Speed < 0 ? clip.Duration : 0;
            }
            IsLooping = loop;
        }

        /// <summary>Advances by the time since the last frame.</summary>
        public void Update(GameTime gameTime)
        {
            Update((float)gameTime.ElapsedGameTime.TotalSeconds);
        }

        /// <summary>Advances, and works out the pose.</summary>
        public void Update(float seconds)
        {
            // A model that is reloaded may gain or lose bones.
            int count = Model.Skeleton.Bones.Count;
            if (_pose == null || _pose.Length != count)
            {
                _pose = new BoneTransform[count];
                _fadedFrom = new BoneTransform[count];
                _bones = new Matrix[count];
                _fadeLeft = 0;
            }
            Model.Skeleton.CopyRestPoseTo(_pose);
            if (Clip != null)
            {
                float time = Time + seconds * Speed;
                Time = IsLooping ? Clip.Looped(time) : Math.Min(Math.Max(time, 0), Clip.Duration);
                Clip.Sample(Time, _pose);
            }
            _fadeLeft = Math.Max(_fadeLeft - seconds, 0);
            for (int bone = 0; _fadeLeft > 0 && bone < count; bone++)
            {
                _pose[bone] = BoneTransform.Lerp(_pose[bone], _fadedFrom[bone], _fadeLeft / _fadeLength);
            }
        }

        /// <summary>Where a bone is, relative to the whole model: the place for what a hand holds.</summary>
        public Matrix GetAbsoluteTransform(int bone)
        {
            uint? parent = Model.Skeleton.Bones[bone].Parent;
            Matrix own = _pose[bone].ToMatrix();
            return parent == null ? own : own * GetAbsoluteTransform((int)parent.Value);
        }

        /// <summary>Draws the pose with the model's own effects.</summary>
        public void Draw(Matrix world, Matrix view, Matrix projection)
        {
            if (_pose.Length != Model.Skeleton.Bones.Count)
            {
                Update(0);
            }
            Model.Skeleton.CopyAbsoluteTransformsTo(_pose, _bones);
            for (int index = 0; index < Model.Skins.Count; index++)
            {
                ModelMesh mesh = Model.Model.Meshes[index];
                Model.Skins[index].CopyTransformsTo(_bones, _joints);
                foreach (SkinnedEffect effect in mesh.Effects)
                {
                    effect.SetBoneTransforms(_joints);
                    effect.World = world;
                    effect.View = view;
                    effect.Projection = projection;
                    effect.Texture = effect.Texture ?? WhiteTexture.Of(effect.GraphicsDevice);
                }
                mesh.Draw();
            }
        }
    }
}
