using Microsoft.Xna.Framework;

namespace ContentKiln.Skeletal
{
    public partial class Skeleton
    {
        /// <summary>The index of the first bone of this name, or -1.</summary>
        public int FindBone(string name)
        {
            return Bones.FindIndex(bone => bone.Name == name);
        }

        /// <summary>Gives the pose that no clip has changed.</summary>
        public void CopyRestPoseTo(BoneTransform[] pose)
        {
            for (int bone = 0; bone < Bones.Count; bone++)
            {
                pose[bone] = Bones[bone].Rest;
            }
        }

        /// <summary>Gives where each bone is in a pose, relative to the whole model.</summary>
        public void CopyAbsoluteTransformsTo(BoneTransform[] pose, Matrix[] bones)
        {
            for (int bone = 0; bone < Bones.Count; bone++)
            {
                uint? parent = Bones[bone].Parent;
                Matrix own = pose[bone].ToMatrix();
                bones[bone] = parent == null ? own : own * bones[parent.Value];
            }
        }
    }

    public partial struct BoneTransform
    {
        /// <summary>The same as a matrix.</summary>
        public Matrix ToMatrix()
        {
            Matrix matrix = Matrix.CreateScale(Scale) * Matrix.CreateFromQuaternion(Rotation);
            matrix.Translation = Translation;
            return matrix;
        }

        /// <summary>The first at 0 and the second at 1.</summary>
        public static BoneTransform Lerp(BoneTransform first, BoneTransform second, float amount)
        {
            return new BoneTransform
            {
                Translation = Vector3.Lerp(first.Translation, second.Translation, amount),
                Rotation = Quaternion.Slerp(first.Rotation, second.Rotation, amount),
                Scale = Vector3.Lerp(first.Scale, second.Scale, amount),
            };
        }
    }

    public partial class Skin
    {
        /// <summary>Gives what a shader needs for each joint, from the absolute transforms of the bones.</summary>
        public void CopyTransformsTo(Matrix[] bones, Matrix[] joints)
        {
            for (int joint = 0; joint < Joints.Count; joint++)
            {
                joints[joint] = Joints[joint].InverseBind * bones[Joints[joint].Bone];
            }
        }
    }
}
