using System.Collections.Generic;
using Microsoft.Xna.Framework;

namespace ContentKiln.Skeletal
{
    public partial class AnimationClip
    {
        /// <summary>Sets what the clip moves to where it is after some seconds, and leaves the rest of the pose as it is.</summary>
        public void Sample(float time, BoneTransform[] pose)
        {
            foreach (Track track in Tracks)
            {
                if (track.Bone < pose.Length)
                {
                    track.Apply(time, ref pose[track.Bone]);
                }
            }
        }

        /// <summary>Where the clip is after it has been repeated for some seconds.</summary>
        public float Looped(float time)
        {
            float rest = Duration > 0 ? time % Duration : 0;
            return rest < 0 ? rest + Duration : rest;
        }

        /// <summary>This clip of one skeleton, for the bones of another that have the same names.</summary>
        public AnimationClip Retarget(Skeleton from, Skeleton to)
        {
            var clip = new AnimationClip { Name = Name, Duration = Duration, Tracks = new List<Track>() };
            foreach (Track track in Tracks)
            {
                int bone = to.FindBone(from.Bones[(int)track.Bone].Name);
                if (bone >= 0)
                {
                    clip.Tracks.Add(track.For(bone));
                }
            }
            return clip;
        }
    }

    public partial class Track
    {
        internal Track For(int bone)
        {
            var track = (Track)MemberwiseClone();
            track.Bone = (uint)bone;
            return track;
        }

        internal void Apply(float time, ref BoneTransform bone)
        {
            Vector4 value = ValueAt(time);
            switch (Property)
            {
                case BoneProperty.Translation:
                    bone.Translation = new Vector3(value.X, value.Y, value.Z);
                    break;
                case BoneProperty.Rotation:
                    bone.Rotation = ToRotation(value);
                    break;
                default:
                    bone.Scale = new Vector3(value.X, value.Y, value.Z);
                    break;
            }
        }

        private Vector4 ValueAt(float time)
        {
            int next = FirstKeyAfter(time);
            if (next == 0 || next == Times.Count || Interpolation == Interpolation.Step)
            {
                return ValueOf(next == 0 ? 0 : next - 1);
            }
            Vector4 from = ValueOf(next - 1), to = ValueOf(next);
            float length = Times[next] - Times[next - 1];
            float share = (time - Times[next - 1]) / length;
            if (Interpolation == Interpolation.Cubic)
            {
                return Vector4.Hermite(from, Values[next * 3 - 1] * length, to, Values[next * 3] * length, share);
            }
            if (Property != BoneProperty.Rotation)
            {
                return Vector4.Lerp(from, to, share);
            }
            Quaternion between = Quaternion.Slerp(ToRotation(from), ToRotation(to), share);
            return new Vector4(between.X, between.Y, between.Z, between.W);
        }

        private Vector4 ValueOf(int key)
        {
            return Values[Interpolation == Interpolation.Cubic ? key * 3 + 1 : key];
        }

        private int FirstKeyAfter(float time)
        {
            int found = Times.BinarySearch(time);
            while (found >= 0 && found < Times.Count && Times[found] <= time)
            {
                found++;
            }
            return found < 0 ? ~found : found;
        }

        private static Quaternion ToRotation(Vector4 value)
        {
            float length = value.Length();
            return length > 0 ? new Quaternion(value.X / length, value.Y / length, value.Z / length, value.W / length) : Quaternion.Identity;
        }
    }
}
