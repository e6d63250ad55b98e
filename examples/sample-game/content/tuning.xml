<?xml version="1.0" encoding="utf-8"?>
<!-- Change a value and run `cargo build -p sample-game`: the running game takes it over. -->
<XnaContent>
  <Asset Type="Tuning">
    <title>EMBER</title>
    <sky>FF3A2F6B</sky>
    <horizon>FFFFAE86</horizon>
    <gravity>600</gravity>
    <top_speed>110</top_speed>
    <acceleration>500</acceleration>
    <jump_speed>255</jump_speed>
    <flight_distance>
      <PreLoop>Constant</PreLoop>
      <PostLoop>Oscillate</PostLoop>
      <Keys>0 155 0 0 Smooth 14 85 0 0 Smooth</Keys>
    </flight_distance>
  </Asset>
</XnaContent>
