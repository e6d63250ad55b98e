using System;
using System.Collections.Generic;
using System.Linq;
using Microsoft.Xna.Framework.Graphics;

namespace ContentKiln.Skeletal
{
    public partial class AnimatedModel
    {
        /// <summary>The effects of all meshes, for setting lights and fog.</summary>
        public IEnumerable<SkinnedEffect> Effects
        {
            get { return Model.Meshes.SelectMany(mesh => mesh.Effects).OfType<SkinnedEffect>().Distinct(); }
        }

        /// <summary>Gives each effect XNA's three standard lights.</summary>
        public void EnableDefaultLighting()
        {
            foreach (SkinnedEffect effect in Effects)
            {
                effect.EnableDefaultLighting();
            }
        }

        /// <summary>The first clip of this name. If there is none, the exception lists those that there are.</summary>
        public AnimationClip GetClip(string name)
        {
            foreach (AnimationClip clip in Clips)
            {
                if (clip.Name == name)
                {
                    return clip;
                }
            }
            string known = string.Join(", ", Clips.Select(clip => clip.Name));
            throw new ArgumentException("The model has no clip \"" + name + "\". Its clips are: " + known + ".");
        }
    }
}
