xof 0303txt 0032
// The arm of arm.gltf. Z points the other way.
AnimTicksPerSecond { 30; }
Frame body {
  Frame shoulder {
    Frame elbow {
      FrameTransformMatrix { 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,1,0,1;; }
      Frame hand {
        FrameTransformMatrix { 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,1,-1,1;; }
        Mesh { 3; 0;0;0;, 1;0;0;, 0;1;0;; 1; 3;2,1,0;; }
      }
    }
  }
  Frame arm {
    Mesh {
      3; 0;0;0;, 1;1;0;, 0;2;0;; 1; 3;2,1,0;;
      SkinWeights { "shoulder"; 2; 0,1; 1,0.5; 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1;; }
      SkinWeights { "elbow"; 2; 1,2; 0.5,1; 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,-1,0,1;; }
    }
  }
}
AnimationSet bend {
  Animation { { shoulder } AnimationKey { 2; 2; 0;3;0,0,0;;, 30;3;0,0,-2;;; } }
  Animation { { elbow } AnimationKey { 0; 2; 0;4;1,0,0,0;;, 30;4;0.7071068,0.7071068,0,0;;; } }
}
