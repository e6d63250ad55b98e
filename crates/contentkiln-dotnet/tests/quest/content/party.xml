<?xml version="1.0" encoding="utf-8"?>
<XnaContent xmlns:Generic="System.Collections.Generic">
  <Asset Type="Quest.Party">
    <Members>
      <Item><Level>0</Level><Name>Ash</Name></Item>
      <Item Type="Quest.Mage"><Level>7</Level></Item>
      <Item><Level>99</Level></Item>
    </Members>
    <Mottoes>onward , upward</Mottoes>
    <Shift><End>3</End></Shift>
    <Blend>glow</Blend>
  </Asset>
</XnaContent>
