<XnaContent>
  <Asset Type="Shop">
    <owner>Smith</owner>
    <wares>
      <Item><name>Sword</name><price>120</price></Item>
      <Item><name>Nail</name></Item>
    </wares>
  </Asset>
</XnaContent>
